/* The bytes of IP over InfiniBand (RFC 4391): its four-byte header, and ARP, IPv4, ICMP and TCP
 * behind it. Only headers are written. The checksums count the filler that follows them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    IPOIB_HEADER_BYTES = 4,
    ARP_BYTES = 56,
    IPV4_HEADER_BYTES = 20,
    ICMP_HEADER_BYTES = 8,
    TCP_HEADER_BYTES = 20,
    TCP_SYN_OPTION_BYTES = 8,
};

enum { IP_PROTOCOL_ICMP = 1, IP_PROTOCOL_TCP = 6 };
enum { TCP_FLAG_FIN = 1, TCP_FLAG_SYN = 2, TCP_FLAG_PSH = 8, TCP_FLAG_ACK = 16 };

/* Each `put` writes at `at`, high byte first, and returns where it ended. */
static inline uint8_t *put_number(uint8_t *at, uint64_t value, unsigned bytes)
{
    while (bytes-- > 0)
        *at++ = value >> 8 * bytes;
    return at;
}

typedef struct {
    uint32_t ip, qp_number;
    uint64_t gid_prefix, guid;
    bool takes_connections;
} ArpParty;

/* A request shows only the target's IP address. */
uint8_t *put_arp(uint8_t *at, bool is_reply, ArpParty sender, ArpParty target);

typedef struct {
    uint32_t source, destination;
    uint16_t id, payload_bytes, fragment_offset;
    uint8_t protocol;
    bool has_more_fragments;
} Ipv4Header;

uint8_t *put_ipv4(uint8_t *at, const Ipv4Header *ip);
uint8_t *put_echo(uint8_t *at, bool is_reply, uint16_t id, uint16_t sequence, unsigned data_bytes);

typedef struct {
    uint16_t source_port, destination_port;
    uint32_t sequence, acknowledgement, window;
    uint16_t mss;
    uint8_t flags;
} TcpHeader;

/* The first `data_bytes` of its data must be in place already. */
uint8_t *put_tcp(uint8_t *at, const Ipv4Header *ip, const TcpHeader *tcp, unsigned data_bytes);
