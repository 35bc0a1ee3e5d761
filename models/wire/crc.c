#include "models/wire/crc.h"

#include <libdeflate.h>

#include "models/wire/fields.h"
#include "models/wire/packet.h"

/* Copies the headers up to the BTH with their variant fields set to ones. */
static size_t mask_headers(const uint8_t *packet, uint8_t *masked)
{
    bool global = field_get(packet, LRH_LNH) == LNH_GLOBAL;
    size_t length = LRH_BYTES + (global ? GRH_BYTES : 0) + BTH_BYTES;
    memcpy(masked, packet, length);
    field_set(masked, LRH_VL, UINT64_MAX);
    if (global) {
        memset(masked, 0xFF, LRH_BYTES);
        field_set(masked + LRH_BYTES, GRH_TCLASS, UINT64_MAX);
        field_set(masked + LRH_BYTES, GRH_FLOW_LABEL, UINT64_MAX);
        field_set(masked + LRH_BYTES, GRH_HOP_LIMIT, UINT64_MAX);
    }
    uint8_t *bth = masked + length - BTH_BYTES;
    field_set(bth, BTH_FECN, UINT64_MAX);
    field_set(bth, BTH_BECN, UINT64_MAX);
    field_set(bth, BTH_RESERVED, UINT64_MAX);
    return length;
}

size_t crc_append_icrc(uint8_t *packet, size_t length)
{
    uint8_t masked[LRH_BYTES + GRH_BYTES + BTH_BYTES];
    size_t headers = mask_headers(packet, masked);
    uint32_t crc = libdeflate_crc32(0, masked, headers);
    crc = GUINT32_TO_LE(libdeflate_crc32(crc, packet + headers, length - headers));
    memcpy(packet + length, &crc, ICRC_BYTES);
    return length + ICRC_BYTES;
}

enum { VCRC_POLYNOMIAL = 0xD008 /* 0x100B, reflected */, SLICE_BYTES = 16 };

/* [n][b] is what byte b adds to the CRC when n bytes follow it. Constant once main starts. */
static uint16_t vcrc_terms[SLICE_BYTES][256];

__attribute__((constructor)) static void compute_vcrc_terms(void)
{
    for (unsigned byte = 0; byte < 256; byte++) {
        uint16_t crc = byte;
        for (unsigned following = 0; following < SLICE_BYTES; following++) {
            for (unsigned bit = 0; bit < 8; bit++)
                crc = crc >> 1 ^ (crc & 1 ? VCRC_POLYNOMIAL : 0);
            vcrc_terms[following][byte] = crc;
        }
    }
}

static uint16_t vcrc_add_slice(uint16_t crc, const uint8_t *slice)
{
    uint16_t sum = 0;
    for (unsigned i = 2; i < SLICE_BYTES; i++)
        sum ^= vcrc_terms[SLICE_BYTES - 1 - i][slice[i]];
    return sum ^ vcrc_terms[SLICE_BYTES - 1][slice[0] ^ (crc & 0xFF)] ^
           vcrc_terms[SLICE_BYTES - 2][slice[1] ^ crc >> 8];
}

size_t crc_append_vcrc(uint8_t *packet, size_t length)
{
    uint16_t crc = UINT16_MAX;
    size_t done = 0;
    for (; done + SLICE_BYTES <= length; done += SLICE_BYTES)
        crc = vcrc_add_slice(crc, packet + done);
    for (; done < length; done++)
        crc = crc >> 8 ^ vcrc_terms[0][packet[done] ^ (crc & 0xFF)];
    crc = GUINT16_TO_LE((uint16_t)~crc);
    memcpy(packet + length, &crc, VCRC_BYTES);
    return length + VCRC_BYTES;
}
