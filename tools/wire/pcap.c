#include "tools/wire/pcap.h"

#include <inttypes.h>
#include <pcap.h>

#include "models/wire/packet.h"
#include "sim/error.h"
#include "tools/capture/erf.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(pcap_t, pcap_close)

static bool unwrap(const uint8_t *record, size_t captured, GByteArray *bytes, bool *link_packet,
                   GError **error)
{
    ErfHeader header;
    size_t start = sizeof header;
    if (captured < start)
        return fail(error, "its ERF header is truncated");
    memcpy(&header, record, start);
    unsigned type = header.type & ~ERF_HAS_EXTENSION, length = GUINT16_FROM_BE(header.wire_length);
    if (type != ERF_INFINIBAND && type != ERF_INFINIBAND_LINK)
        return fail(error, "ERF type %u is not InfiniBand", type);
    for (uint8_t last = header.type; last & ERF_HAS_EXTENSION; start += ERF_EXTENSION_BYTES)
        last = start < captured ? record[start] : 0;
    *link_packet = type == ERF_INFINIBAND_LINK;
    if (*link_packet)
        length = MIN(length, FLOW_CONTROL_BYTES); /* the rest is the capture's padding */
    if (start + length > captured)
        return fail(error, "truncated: the capture holds %zu of its %u bytes",
                    captured - MIN(start, captured), length);
    if (length % 4 != VCRC_BYTES || length > MAX_PACKET_BYTES ||
        length < (*link_packet ? FLOW_CONTROL_BYTES : LRH_BYTES + VCRC_BYTES))
        return fail(error, "no InfiniBand packet has %u bytes with its CRCs", length);
    g_byte_array_append(bytes, record + start, length);
    return true;
}

bool wire_pcap_read(const char *path, int64_t number, GByteArray *bytes, bool *link_packet,
                    GError **error)
{
    char problem[PCAP_ERRBUF_SIZE] = "";
    g_autoptr(pcap_t) capture = pcap_open_offline(path, problem);
    if (!capture) /* libpcap names the file only where it cannot open it */
        return g_str_has_prefix(problem, path)
                   ? fail(error, "%s", problem)
                   : fail_at(error, path, 0, "not a readable capture: %s", problem);
    if (pcap_datalink(capture) != DLT_ERF)
        return fail_at(error, path, 0, "the link type is %s, not InfiniBand in ERF records",
                       pcap_datalink_val_to_description_or_dlt(pcap_datalink(capture)));
    struct pcap_pkthdr *header;
    const uint8_t *record;
    int64_t count = 0;
    do {
        int status = pcap_next_ex(capture, &header, &record);
        if (status == PCAP_ERROR_BREAK)
            return fail_at(error, path, 0, "no packet %" PRId64 ": the capture has %" PRId64,
                           number, count);
        if (status != 1)
            return fail_at(error, path, 0, "packet %" PRId64 ": %s", count + 1,
                           pcap_geterr(capture));
    } while (++count < number);
    if (unwrap(record, header->caplen, bytes, link_packet, error))
        return true;
    g_prefix_error(error, "%s: packet %" PRId64 ": ", path, number);
    return false;
}
