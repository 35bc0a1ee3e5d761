/* A value change dump of the lanes as they arrive: late and with bits flipped, before any FEC. */
#include <math.h>

#include "tools/wire/labels.h"
#include "tools/wire/writers.h"

typedef enum { SIGNAL_LINE, SIGNAL_FLIPPED, SIGNAL_CONTROL, SIGNAL_BYTES, SIGNAL_COUNT } Signal;

static const char *const signal_suffixes[SIGNAL_COUNT] = {"", "_flipped", "_control", "_bytes"};

static char identifier(unsigned lane, Signal signal)
{
    return (char)('A' + lane * SIGNAL_COUNT + signal);
}

static void declare_signals(const WireTrial *trial, FILE *stream)
{
    fprintf(stream, "$comment %s; %s $end\n$timescale 1 ps $end\n$scope module link $end\n",
            subject_title(trial).text, link_title(trial).text);
    for (unsigned lane = 0; lane < trial->format.lanes; lane++)
        for (Signal signal = 0; signal < SIGNAL_COUNT; signal++)
            fprintf(stream, "$var wire %u %c lane%u%s $end\n",
                    signal == SIGNAL_BYTES ? 8 * trial->format.cell_bytes : 1,
                    identifier(lane, signal), lane, signal_suffixes[signal]);
    fputs("$upscope $end\n$enddefinitions $end\n", stream);
}

/* The first byte is on the left. */
static Label bytes_vector(const Cell *cell, unsigned bytes)
{
    Label vector = {"b"};
    for (unsigned i = 0; i < 8 * bytes; i++)
        vector.text[1 + i] = cell->plain >> (i ^ 7) & 1 ? '1' : '0';
    return label("%s ", vector.text);
}

/* As the dump writes it: unknown before the lane's first bit and after its last. */
static Label value_at(const WireTrial *trial, unsigned lane, Signal signal, unsigned tick)
{
    const LineFormat *format = &trial->format;
    unsigned along = tick - trial->delays[lane], row = along / format->cell_bits;
    if (tick < trial->delays[lane] || row >= trial->rows)
        return label(signal == SIGNAL_BYTES ? "bx " : "x");
    unsigned index = row * format->lanes + lane, bit = along % format->cell_bits;
    const Cell *cell = sent_cell(trial, index);
    if (signal == SIGNAL_BYTES)
        return bytes_vector(cell, format->cell_bytes);
    bool flipped = wire_flipped(trial, index, bit);
    bool levels[] = {
        [SIGNAL_LINE] = cell_bit(cell, format->coding, bit) != flipped,
        [SIGNAL_FLIPPED] = flipped,
        [SIGNAL_CONTROL] = format->coding == CODING_8B10B ? cell->plain >= SYMBOL_CONTROL
                                                          : cell->sync == SYNC_CONTROL,
    };
    return label("%d", levels[signal]);
}

void wire_write_vcd(const WireTrial *trial, FILE *stream)
{
    const LineFormat *format = &trial->format;
    /* A cell lasts as long as its share of the line, FEC included. */
    double tick_ps = SIM_NS * line_bits_per_cell(format) / format->cell_bits / lane_gbps(trial);
    unsigned latest = 0;
    for (unsigned lane = 0; lane < format->lanes; lane++)
        latest = MAX(latest, trial->delays[lane]);
    declare_signals(trial, stream);
    Label values[MAX_LANES][SIGNAL_COUNT] = {0};
    for (unsigned tick = 0; tick <= trial->rows * format->cell_bits + latest; tick++) {
        fprintf(stream, "#%lld\n", llround(tick * tick_ps));
        for (unsigned lane = 0; lane < format->lanes; lane++)
            for (Signal signal = 0; signal < SIGNAL_COUNT; signal++) {
                Label value = value_at(trial, lane, signal, tick);
                if (!g_str_equal(value.text, values[lane][signal].text))
                    fprintf(stream, "%s%c\n", value.text, identifier(lane, signal));
                values[lane][signal] = value;
            }
    }
}
