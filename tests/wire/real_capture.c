#include "tests/wire/real_capture.h"

#include <pcap/pcap.h>

enum { ERF_HEADER_BYTES = 16, ERF_WIRE_LENGTH = 14 };

GPtrArray *real_capture_read(void)
{
    char problem[PCAP_ERRBUF_SIZE] = "";
    pcap_t *file = pcap_open_offline(REAL_CAPTURE, problem);
    ck_assert_msg(file, "%s", problem);
    GPtrArray *packets = g_ptr_array_new_with_free_func((GDestroyNotify)g_byte_array_unref);
    struct pcap_pkthdr *header;
    const uint8_t *record;
    while (pcap_next_ex(file, &header, &record) == 1) {
        unsigned length = record[ERF_WIRE_LENGTH] << 8 | record[ERF_WIRE_LENGTH + 1];
        g_ptr_array_add(packets,
                        g_byte_array_append(g_byte_array_new(), record + ERF_HEADER_BYTES, length));
    }
    pcap_close(file);
    return packets;
}
