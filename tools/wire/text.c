/* Time runs down the page. Under 8b/10b each lane has a column; a 64b/66b block needs a line. */
#include "tools/wire/findings.h"
#include "tools/wire/overhead.h"
#include "tools/wire/writers.h"

enum { SYMBOL_COLUMN = 13, SIX_BIT_GROUP = 6, PAGE_COLUMNS = 100, FIELD_INDENT = 23 };

/* ANSI graphic renditions. */
#define BOLD "1"
#define FAINT "2"
#define ALARM "1;31"
#define FLIPPED "1;7;31"

static const char *const role_styles[ROLE_COUNT] = {
    [ROLE_DELIMITER] = "1;33",
    [ROLE_LINK_HEADER] = "94",
    [ROLE_GLOBAL_HEADER] = "34",
    [ROLE_BASE_HEADER] = "36",
    [ROLE_EXTENDED_HEADER] = "96",
    [ROLE_PAYLOAD] = "32",
    [ROLE_CRC] = "35",
    [ROLE_PAD] = FAINT,
    [ROLE_SET] = "33",
    [ROLE_IDLE] = FAINT,
};

typedef struct {
    const WireTrial *trial;
    FILE *stream;
    bool coloured;
    unsigned column, owed_spaces; /* spaces wait for text, so that no line ends in them */
} Page;

static void put(Page *page, const char *style, Label text)
{
    fprintf(page->stream, "%*s", (int)page->owed_spaces, "");
    if (page->coloured && style)
        fprintf(page->stream, "\033[%sm%s\033[0m", style, text.text);
    else
        fputs(text.text, page->stream);
    page->column += page->owed_spaces + strlen(text.text);
    page->owed_spaces = 0;
}

static void move_to(Page *page, unsigned column)
{
    page->owed_spaces = column > page->column ? column - page->column : 0;
}

static void end_line(Page *page)
{
    fputc('\n', page->stream);
    page->column = page->owed_spaces = 0;
}

static void put_line(Page *page, const char *style, Label text)
{
    put(page, style, text);
    end_line(page);
}

static void put_heading(Page *page, Label text)
{
    end_line(page);
    put_line(page, BOLD, text);
}

/* Names the parts that some cells carry, and ends the line. */
static void put_parts(Page *page, unsigned first_cell, unsigned cells)
{
    unsigned cell_bytes = page->trial->format.cell_bytes;
    const char *last = NULL;
    for (unsigned i = 0; i < cells * cell_bytes; i++) {
        ByteUse use = byte_use(page->trial, first_cell + i / cell_bytes, i % cell_bytes);
        if (g_strcmp0(use.part, last) != 0)
            put(page, role_styles[use.role], label("%s%s", last ? " " : "", use.part));
        last = use.part;
    }
    end_line(page);
}

static unsigned lane_column(unsigned lane)
{
    return 6 + lane * SYMBOL_COLUMN;
}

static void put_symbol(Page *page, const Cell *cell, const char *style)
{
    put(page, style,
        label("%-3s %-5s %c", byte_label(cell, CODING_8B10B, 0).text, symbol_label(cell).text,
              cell->positive ? '+' : '-'));
}

static void put_symbol_bits(Page *page, unsigned index, const Cell *cell)
{
    Label bits = bits_label(cell, &page->trial->format);
    for (unsigned bit = 0; bit < SYMBOL_BITS; bit++) {
        page->owed_spaces += bit == SIX_BIT_GROUP;
        put(page, wire_flipped(page->trial, index, bit) ? FLIPPED : FAINT,
            label("%c", bits.text[bit]));
    }
}

/* Two lines: the symbols, then their bits. Of those received, only the spoiled are shown. */
static void put_symbol_lines(Page *page, unsigned first, bool received)
{
    const WireTrial *trial = page->trial;
    unsigned lanes = trial->format.lanes;
    for (unsigned line = 0; line < 2; line++) {
        for (unsigned index = first; index < first + lanes; index++) {
            if (received && !wire_cell_spoiled(trial, index))
                continue;
            const Cell *cell = received ? received_cell(trial, index) : sent_cell(trial, index);
            move_to(page, lane_column(index - first));
            if (line == 1)
                put_symbol_bits(page, index, cell);
            else
                put_symbol(page, cell,
                           received ? ALARM : role_styles[byte_use(trial, index, 0).role]);
        }
        move_to(page, lane_column(lanes));
        put_parts(page, first, line == 0 && !received ? lanes : 0);
    }
}

static void put_symbol_row(Page *page, unsigned row)
{
    unsigned lanes = page->trial->format.lanes;
    put(page, NULL, label("%4u", row));
    put_symbol_lines(page, row * lanes, false);
    for (unsigned cell = row * lanes; cell < (row + 1) * lanes; cell++)
        if (wire_cell_spoiled(page->trial, cell)) {
            put(page, ALARM, label(" got"));
            put_symbol_lines(page, row * lanes, true);
            return;
        }
}

/* Of a block as received, only the bytes that differ are shown. */
static void put_block(Page *page, unsigned index, const Cell *cell)
{
    const WireTrial *trial = page->trial;
    const Cell *sent = sent_cell(trial, index);
    move_to(page, 12);
    put(page, wire_any_flipped(trial, index, 0, SYNC_BITS) ? FLIPPED : NULL,
        label("%.2s", bits_label(cell, &trial->format).text));
    for (unsigned byte = 0; byte < BLOCK_BYTES; byte++) {
        move_to(page, 18 + 3 * byte);
        if (cell == sent)
            put(page, role_styles[byte_use(trial, index, byte).role],
                byte_label(cell, CODING_64B66B, byte));
        else if ((uint8_t)((cell->plain ^ sent->plain) >> 8 * byte))
            put(page, ALARM, byte_label(cell, CODING_64B66B, byte));
        else
            put(page, FAINT, label(".."));
    }
    for (unsigned byte = 0; byte < BLOCK_BYTES; byte++) {
        move_to(page, 44 + 3 * byte);
        put(page, wire_any_flipped(trial, index, SYNC_BITS + 8 * byte, 8) ? FLIPPED : FAINT,
            label("%02X", (uint8_t)(cell->coded >> 8 * byte)));
    }
    move_to(page, 70);
}

static void put_block_row(Page *page, unsigned row)
{
    const WireTrial *trial = page->trial;
    for (unsigned lane = 0; lane < trial->format.lanes; lane++) {
        unsigned index = row * trial->format.lanes + lane;
        put(page, NULL, label("%4u  %4u", row, lane));
        put_block(page, index, sent_cell(trial, index));
        put_parts(page, index, 1);
        if (wire_cell_spoiled(trial, index)) {
            put(page, ALARM, label("%10s", "got"));
            put_block(page, index, received_cell(trial, index));
            end_line(page);
        }
    }
}

static void put_lanes(Page *page)
{
    const WireTrial *trial = page->trial;
    bool symbols = trial->format.coding == CODING_8B10B;
    if (symbols)
        put_line(page, FAINT,
                 label("Each cell: byte, symbol and running disparity, then the ten bits sent."));
    end_line(page);
    put(page, BOLD, label(symbols ? " row" : " row  lane  sync  bytes%21sscrambled", ""));
    for (unsigned lane = 0; symbols && lane < trial->format.lanes; lane++) {
        move_to(page, lane_column(lane));
        put(page, BOLD, label("lane %u", lane));
    }
    end_line(page);
    for (unsigned row = 0; row < trial->rows; row++) {
        unsigned folded = folded_rows(trial, row);
        if (folded)
            put_line(page, FAINT, label(" ...  %u rows of payload, which --all shows", folded));
        row += folded;
        (symbols ? put_symbol_row : put_block_row)(page, row);
    }
}

static void put_part(Page *page, const PacketPart *part)
{
    put(page, role_styles[part_use(part).role], label("  %-12s", part->name));
    put(page, NULL, label("%5u B", part->length));
    g_autoptr(GArray) fields = part_fields(part, page->trial->subject.bytes->data);
    for (unsigned i = 0; i < fields->len; i++) {
        const WireField *field = &g_array_index(fields, WireField, i);
        Label text =
            part->has_fields ? label("%s=%s", field->name, field->shown.text) : field->shown;
        if (page->column + 1 + strlen(text.text) > PAGE_COLUMNS)
            end_line(page);
        move_to(page, MAX(page->column + 1, FIELD_INDENT));
        put(page, NULL, text);
    }
    end_line(page);
}

static void put_overhead(Page *page)
{
    Overhead overhead = wire_overhead(page->trial);
    put_heading(page, label("%-14s%10s%8s", "Overhead", "bits", "share"));
    for (Share share = 0; share < SHARE_COUNT; share++)
        if (overhead.bits[share] > 0)
            put_line(page, NULL,
                     label("  %-12s%10.7g%7.1f%%", share_names[share], overhead.bits[share],
                           100 * overhead.bits[share] / overhead.line_bits));
    put_line(page, NULL, label("  %s", overhead_summary(&overhead).text));
}

static void put_findings(Page *page)
{
    g_autoptr(GArray) findings = wire_findings(page->trial);
    put_heading(page, label("Receiver"));
    for (unsigned i = 0; i < findings->len; i++) {
        const Finding *finding = &g_array_index(findings, Finding, i);
        if (i == 0 || !g_str_equal(finding->topic, finding[-1].topic))
            put(page, finding->alarming ? ALARM : NULL, label("  %s", finding->topic));
        move_to(page, 14);
        put_line(page, NULL, finding->text);
    }
}

void wire_write_text(const WireTrial *trial, FILE *stream, bool coloured)
{
    Page page = {.trial = trial, .stream = stream, .coloured = coloured};
    put_line(&page, BOLD, subject_title(trial));
    put_line(&page, NULL, link_title(trial));
    put_lanes(&page);
    if (trial->parts->len)
        put_heading(&page, label("Fields"));
    for (unsigned i = 0; i < trial->parts->len; i++)
        put_part(&page, &g_array_index(trial->parts, PacketPart, i));
    put_overhead(&page);
    put_findings(&page);
}
