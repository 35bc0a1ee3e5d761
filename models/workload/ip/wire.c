#include "models/workload/ip/wire.h"

#include <glib.h>

#include "models/wire/packet.h"

enum { ETHERTYPE_IPV4 = 0x0800, ETHERTYPE_ARP = 0x0806 };
enum { ARP_INFINIBAND = 32, HARDWARE_ADDRESS_BYTES = 20, ADDRESS_FLAG_RC = 0x80 };
enum { ARP_REQUEST = 1, ARP_REPLY = 2 };
enum { IPV4_FIRST_BYTE = 0x45, DONT_FRAGMENT = 0x4000, MORE_FRAGMENTS = 0x2000, TIME_TO_LIVE = 64 };
enum { ECHO_REPLY = 0, ECHO_REQUEST = 8 };
enum { OPTION_MSS = 0x0204, OPTION_NOP_AND_SCALE = 0x010303 };

static uint8_t *put_ipoib(uint8_t *at, unsigned ethertype)
{
    return put_number(put_number(at, ethertype, 2), 0, 2);
}

static uint8_t *put_party(uint8_t *at, ArpParty party)
{
    at = put_number(at, party.takes_connections ? ADDRESS_FLAG_RC : 0, 1);
    at = put_number(at, party.qp_number, 3);
    at = put_number(at, party.gid_prefix, 8);
    at = put_number(at, party.guid, 8);
    return put_number(at, party.ip, 4);
}

uint8_t *put_arp(uint8_t *at, bool is_reply, ArpParty sender, ArpParty target)
{
    at = put_ipoib(at, ETHERTYPE_ARP);
    at = put_number(at, ARP_INFINIBAND, 2);
    at = put_number(at, ETHERTYPE_IPV4, 2);
    at = put_number(at, HARDWARE_ADDRESS_BYTES, 1);
    at = put_number(at, sizeof sender.ip, 1);
    at = put_number(at, is_reply ? ARP_REPLY : ARP_REQUEST, 2);
    return put_party(put_party(at, sender), is_reply ? target : (ArpParty){.ip = target.ip});
}

/* Of `total` bytes: an even number up to `end`, and then filler. */
static uint16_t checksum(uint64_t sum, const uint8_t *start, const uint8_t *end, unsigned total)
{
    uint64_t filler = total - (end - start);
    for (const uint8_t *at = start; at < end; at += 2)
        sum += at[0] << 8 | at[1];
    sum += PAYLOAD_FILLER * (((filler + 1) / 2 << 8) + filler / 2);
    while (sum >> 16)
        sum = (sum & UINT16_MAX) + (sum >> 16);
    return (uint16_t)~sum;
}

uint8_t *put_ipv4(uint8_t *at, const Ipv4Header *ip)
{
    uint8_t *start = put_ipoib(at, ETHERTYPE_IPV4);
    unsigned flags = ip->protocol == IP_PROTOCOL_TCP ? DONT_FRAGMENT
                     : ip->has_more_fragments        ? MORE_FRAGMENTS
                                                     : 0;
    at = put_number(start, IPV4_FIRST_BYTE << 8, 2);
    at = put_number(at, IPV4_HEADER_BYTES + ip->payload_bytes, 2);
    at = put_number(at, ip->id, 2);
    at = put_number(at, flags | ip->fragment_offset / 8, 2);
    at = put_number(at, TIME_TO_LIVE, 1);
    uint8_t *sum = put_number(at, ip->protocol, 1);
    at = put_number(sum, 0, 2);
    at = put_number(at, ip->source, 4);
    at = put_number(at, ip->destination, 4);
    put_number(sum, checksum(0, start, at, IPV4_HEADER_BYTES), 2);
    return at;
}

uint8_t *put_echo(uint8_t *at, bool is_reply, uint16_t id, uint16_t sequence, unsigned data_bytes)
{
    uint8_t *sum = put_number(at, (is_reply ? ECHO_REPLY : ECHO_REQUEST) << 8, 2);
    uint8_t *end = put_number(put_number(put_number(sum, 0, 2), id, 2), sequence, 2);
    put_number(sum, checksum(0, at, end, ICMP_HEADER_BYTES + data_bytes), 2);
    return end;
}

uint8_t *put_tcp(uint8_t *at, const Ipv4Header *ip, const TcpHeader *tcp, unsigned data_bytes)
{
    const uint8_t *start = at;
    bool is_syn = tcp->flags & TCP_FLAG_SYN;
    unsigned scale = MAX(g_bit_storage(tcp->window), 16) - 16;
    at = put_number(at, tcp->source_port, 2);
    at = put_number(at, tcp->destination_port, 2);
    at = put_number(at, tcp->sequence, 4);
    at = put_number(at, tcp->acknowledgement, 4);
    at = put_number(at, (TCP_HEADER_BYTES + is_syn * TCP_SYN_OPTION_BYTES) / 4 << 4, 1);
    at = put_number(at, tcp->flags, 1);
    uint8_t *sum = put_number(at, is_syn ? MIN(tcp->window, UINT16_MAX) : tcp->window >> scale, 2);
    at = put_number(sum, 0, 4);
    if (is_syn) {
        at = put_number(put_number(at, OPTION_MSS, 2), tcp->mss, 2);
        at = put_number(put_number(at, OPTION_NOP_AND_SCALE, 3), scale, 1);
    }
    at += data_bytes;
    uint64_t pseudo_header =
        (uint64_t)ip->source + ip->destination + ip->protocol + ip->payload_bytes;
    put_number(sum, checksum(pseudo_header, start, at, ip->payload_bytes), 2);
    return at;
}
