#include "tools/wire/overhead.h"

const char *const share_names[SHARE_COUNT] = {"payload", "headers",  "CRCs",   "delimiters",
                                              "padding", "sequence", "coding", "FEC"};

static const Share shares[ROLE_COUNT] = {
    [ROLE_DELIMITER] = SHARE_DELIMITERS,
    [ROLE_LINK_HEADER] = SHARE_HEADERS,
    [ROLE_GLOBAL_HEADER] = SHARE_HEADERS,
    [ROLE_BASE_HEADER] = SHARE_HEADERS,
    [ROLE_EXTENDED_HEADER] = SHARE_HEADERS,
    [ROLE_PAYLOAD] = SHARE_PAYLOAD,
    [ROLE_CRC] = SHARE_CRCS,
    [ROLE_PAD] = SHARE_PADDING,
    [ROLE_SET] = SHARE_SEQUENCE,
    [ROLE_IDLE] = SHARE_SEQUENCE,
};

Overhead wire_overhead(const WireTrial *trial)
{
    const LineFormat *format = &trial->format;
    unsigned cells = trial->cell_count, bytes = cells * format->cell_bytes;
    Overhead overhead = {.line_bits = cells * line_bits_per_cell(format)};
    for (unsigned cell = trial->first_cell; cell < trial->first_cell + cells; cell++)
        for (unsigned byte = 0; byte < format->cell_bytes; byte++)
            overhead.bits[shares[byte_use(trial, cell, byte).role]] += 8;
    overhead.bits[SHARE_FEC] = cells * line_parity_per_cell(format);
    overhead.bits[SHARE_CODING] = overhead.line_bits - overhead.bits[SHARE_FEC] - 8 * bytes;
    overhead.time_ns = overhead.line_bits / format->lanes / lane_gbps(trial);
    overhead.payload_gbps = overhead.bits[SHARE_PAYLOAD] / overhead.time_ns;
    if (format->coding == CODING_8B10B)
        overhead.payload_gbps *= 1 - (double)SKIP_SYMBOLS / SKIP_PERIOD;
    overhead.fec_latency_ns =
        sim_to_ns(fec_latency(format->fec, trial->options->speed, trial->options->width));
    return overhead;
}

Label overhead_summary(const Overhead *overhead)
{
    Label rate = label("; back to back, %.2f Gb/s of payload", overhead->payload_gbps);
    Label delay = label("; FEC adds %.1f ns of latency", overhead->fec_latency_ns);
    return label("%.7g line bits in %.6g ns%s%s", overhead->line_bits, overhead->time_ns,
                 overhead->payload_gbps > 0 ? rate.text : "",
                 overhead->fec_latency_ns > 0 ? delay.text : "");
}
