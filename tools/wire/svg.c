/* Time runs to the right, along one track for each lane, and wraps into bands. Below the lanes come
 * the fields, the overhead and the receiver's verdict. No text in it is the user's. */
#include "tools/wire/findings.h"
#include "tools/wire/overhead.h"
#include "tools/wire/writers.h"

enum {
    WIDTH = 1280,
    MARGIN = 32,
    LEFT = MARGIN + 64, /* of the tracks, right of the lanes' names */
    TRACK = WIDTH - MARGIN - LEFT,
    INDENT = 180, /* of the fields and the findings */
    SYMBOLS_IN_BAND = 12,
    BLOCKS_IN_BAND = 4,
    BOX_HEIGHT = 26,
    WAVE_HEIGHT = 10,
    LANE_PITCH = 66,
    LINE_PITCH = 22,
    FIELD_COLUMNS = 128,
};

#define INK "#1f2933"
#define GREY "#616e7c"
#define RED "#d01818"
#define SANS "font-size='15'"
#define SMALL "font-size='12' fill='" GREY "'"
#define HEADING "font-size='17' font-weight='bold'"
#define MONO "font-family='DejaVu Sans Mono,Menlo,Consolas,monospace' "
#define CENTRED "text-anchor='middle' "

static const char *const role_colours[ROLE_COUNT] = {
    [ROLE_DELIMITER] = "#ffc94d",
    [ROLE_LINK_HEADER] = "#9cc7f5",
    [ROLE_GLOBAL_HEADER] = "#b4b9f7",
    [ROLE_BASE_HEADER] = "#8fdde0",
    [ROLE_EXTENDED_HEADER] = "#cfe6f7",
    [ROLE_PAYLOAD] = "#b5e3a1",
    [ROLE_CRC] = "#e6b8ea",
    [ROLE_PAD] = "#ddd3c2",
    [ROLE_SET] = "#ffdfae",
    [ROLE_IDLE] = "#eceff2",
};

typedef struct {
    const WireTrial *trial;
    GString *body;
    double y; /* how far down the drawing has come */
} Canvas;

static void draw_text(Canvas *canvas, double x, double y, const char *style, Label text)
{
    g_autofree char *escaped = g_markup_escape_text(text.text, -1);
    g_string_append_printf(canvas->body, "<text x='%.1f' y='%.1f' %s>%s</text>\n", x, y, style,
                           escaped);
}

static void draw_box(Canvas *canvas, double x, double y, double width, double height,
                     const char *fill, const char *stroke)
{
    g_string_append_printf(canvas->body,
                           "<rect x='%.1f' y='%.1f' width='%.1f' height='%.1f' rx='2' fill='%s' "
                           "stroke='%s' stroke-width='1.5'/>\n",
                           x, y, width, height, fill, stroke);
}

/* The level as it arrives, with each flipped bit marked. */
static void draw_wave(Canvas *canvas, unsigned index, double x, double y, double width)
{
    const WireTrial *trial = canvas->trial;
    const LineFormat *format = &trial->format;
    double step = width / format->cell_bits;
    g_autoptr(GString) path = g_string_new(NULL);
    for (unsigned bit = 0; bit < format->cell_bits; bit++) {
        bool flipped = wire_flipped(trial, index, bit);
        bool high = cell_bit(sent_cell(trial, index), format->coding, bit) != flipped;
        if (flipped)
            draw_box(canvas, x + bit * step, y - 3, step, WAVE_HEIGHT + 6, "#ff9c94", "none");
        g_string_append_printf(path, "V%.0fh%.2f", high ? y : y + WAVE_HEIGHT, step);
    }
    unsigned before = index < format->lanes ? index : index - format->lanes;
    unsigned last = index < format->lanes ? 0 : format->cell_bits - 1;
    bool was_high = cell_bit(sent_cell(trial, before), format->coding, last) !=
                    wire_flipped(trial, before, last);
    g_string_append_printf(canvas->body, "<path d='M%.1f %.0f%s' fill='none' stroke='" INK "'/>\n",
                           x, was_high ? y : y + WAVE_HEIGHT, path->str);
}

static void draw_symbol(Canvas *canvas, unsigned index, double x, double y, double width)
{
    const WireTrial *trial = canvas->trial;
    const Cell *cell = sent_cell(trial, index), *received = received_cell(trial, index);
    bool spoiled = wire_cell_spoiled(trial, index);
    draw_box(canvas, x + 1, y, width - 2, BOX_HEIGHT, role_colours[byte_use(trial, index, 0).role],
             spoiled ? RED : "none");
    draw_text(canvas, x + 5, y + 18, MONO "font-size='15' font-weight='bold'",
              byte_label(cell, CODING_8B10B, 0));
    draw_text(canvas, x + width - 4, y + 17, "font-size='11' text-anchor='end'",
              label("%s%s", symbol_label(cell).text, cell->positive ? "+" : "\u2212"));
    Label bits = bits_label(received, &trial->format);
    for (unsigned bit = 0; bit < SYMBOL_BITS; bit++)
        draw_text(canvas, x + (bit + 0.5) * width / SYMBOL_BITS, y + 55,
                  wire_flipped(trial, index, bit) ? CENTRED
                      "font-size='11' font-weight='bold' fill='" RED "'"
                                                  : CENTRED "font-size='11' fill='" GREY "'",
                  label("%c", bits.text[bit]));
}

/* Below a byte that arrives wrong is what it became. */
static void draw_block(Canvas *canvas, unsigned index, double x, double y, double width)
{
    const WireTrial *trial = canvas->trial;
    const Cell *cell = sent_cell(trial, index), *received = received_cell(trial, index);
    double sync_width = 24, step = (width - sync_width - 4) / BLOCK_BYTES;
    draw_box(canvas, x + 1, y, sync_width - 2, BOX_HEIGHT, "#3e4c59",
             received->sync != cell->sync ? RED : "none");
    draw_text(canvas, x + sync_width / 2, y + 18, MONO CENTRED "font-size='13' fill='white'",
              label("%.2s", bits_label(cell, &trial->format).text));
    for (unsigned byte = 0; byte < BLOCK_BYTES; byte++) {
        double left = x + sync_width + byte * step;
        bool wrong = (uint8_t)((cell->plain ^ received->plain) >> 8 * byte);
        draw_box(canvas, left, y, step - 1, BOX_HEIGHT,
                 role_colours[byte_use(trial, index, byte).role], wrong ? RED : "none");
        draw_text(canvas, left + step / 2, y + 18, MONO CENTRED "font-size='15'",
                  byte_label(cell, CODING_64B66B, byte));
        if (wrong)
            draw_text(canvas, left + step / 2, y + 56,
                      MONO CENTRED "font-size='13' font-weight='bold' fill='" RED "'",
                      byte_label(received, CODING_64B66B, byte));
    }
}

static double lane_top(const Canvas *canvas, unsigned lane)
{
    return canvas->y + 24 + lane * LANE_PITCH;
}

static void draw_row(Canvas *canvas, unsigned row, double x, double width)
{
    const LineFormat *format = &canvas->trial->format;
    draw_text(canvas, x + 2, canvas->y + 17, SMALL, label("row %u", row));
    for (unsigned lane = 0; lane < format->lanes; lane++) {
        unsigned index = row * format->lanes + lane;
        double y = lane_top(canvas, lane);
        (format->coding == CODING_8B10B ? draw_symbol : draw_block)(canvas, index, x, y, width);
        draw_wave(canvas, index, x, y + BOX_HEIGHT + 6, width);
    }
}

static void draw_fold(Canvas *canvas, unsigned rows, double x, double width)
{
    for (unsigned lane = 0; lane < canvas->trial->format.lanes; lane++) {
        double y = lane_top(canvas, lane);
        draw_box(canvas, x + 1, y, width - 2, BOX_HEIGHT, "#e6f5df", "none");
        draw_text(canvas, x + width / 2, y + 17, CENTRED SMALL, label("%u rows", rows));
        draw_text(canvas, x + width / 2, y + 42, CENTRED SANS, label("\u2026"));
    }
}

/* The idles at the end get no band of their own, unless something happens to them. */
static bool needs_band(const WireTrial *trial, unsigned row)
{
    unsigned first = row * trial->format.lanes;
    bool needed = first < trial->first_cell + trial->cell_count;
    for (unsigned cell = first; !needed && cell < trial->sent->cells->len; cell++)
        needed = wire_cell_spoiled(trial, cell) ||
                 wire_any_flipped(trial, cell, 0, trial->format.cell_bits);
    return needed;
}

static void draw_lanes(Canvas *canvas)
{
    const WireTrial *trial = canvas->trial;
    unsigned columns = trial->format.coding == CODING_8B10B ? SYMBOLS_IN_BAND : BLOCKS_IN_BAND;
    double width = (double)TRACK / columns;
    for (unsigned row = 0; needs_band(trial, row);
         canvas->y = lane_top(canvas, trial->format.lanes)) {
        for (unsigned lane = 0; lane < trial->format.lanes; lane++)
            draw_text(canvas, MARGIN, lane_top(canvas, lane) + 18, SANS, label("lane %u", lane));
        for (unsigned column = 0; column < columns && row < trial->rows; column++) {
            unsigned folded = folded_rows(trial, row);
            if (folded)
                draw_fold(canvas, folded, LEFT + column * width, width);
            else
                draw_row(canvas, row, LEFT + column * width, width);
            row += MAX(folded, 1);
        }
    }
}

/* Returns where the next one may start. */
static double draw_key(Canvas *canvas, double x, const char *colour, Label text)
{
    draw_box(canvas, x, canvas->y - 12, 14, 14, colour, "none");
    draw_text(canvas, x + 19, canvas->y, "font-size='14'", text);
    return x + 34 + 7.8 * strlen(text.text);
}

static void draw_legend(Canvas *canvas)
{
    const WireTrial *trial = canvas->trial;
    unsigned cell_bytes = trial->format.cell_bytes;
    double x = MARGIN;
    const char *last = NULL;
    g_autoptr(GHashTable) drawn = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < trial->sent->cells->len * cell_bytes; i++) {
        ByteUse use = byte_use(trial, i / cell_bytes, i % cell_bytes);
        if (use.part != last && g_hash_table_add(drawn, (char *)use.part))
            x = draw_key(canvas, x, role_colours[use.role], label("%s", use.part));
        last = use.part;
    }
}

static void draw_heading(Canvas *canvas, const char *text)
{
    draw_text(canvas, MARGIN, canvas->y += LINE_PITCH + 10, HEADING, label("%s", text));
}

static void draw_fields(Canvas *canvas, const PacketPart *part)
{
    const double character = (double)(WIDTH - MARGIN - INDENT) / FIELD_COLUMNS;
    canvas->y += LINE_PITCH;
    draw_key(canvas, MARGIN, role_colours[part_use(part).role],
             label("%s, %u B", part->name, part->length));
    g_autoptr(GArray) fields = part_fields(part, canvas->trial->subject.bytes->data);
    for (unsigned i = 0, column = 0; i < fields->len; i++) {
        const WireField *field = &g_array_index(fields, WireField, i);
        Label text = label("%s=%s", field->name, field->shown.text);
        if (column + strlen(text.text) > FIELD_COLUMNS) {
            canvas->y += LINE_PITCH;
            column = 0;
        }
        draw_text(canvas, INDENT + column * character, canvas->y, MONO "font-size='13'", text);
        column += strlen(text.text) + 1;
    }
}

static void draw_overhead(Canvas *canvas)
{
    const char *const colours[SHARE_COUNT] = {role_colours[ROLE_PAYLOAD],
                                              role_colours[ROLE_LINK_HEADER],
                                              role_colours[ROLE_CRC],
                                              role_colours[ROLE_DELIMITER],
                                              role_colours[ROLE_PAD],
                                              role_colours[ROLE_SET],
                                              "#9aa5b1",
                                              "#f29b7c"};
    Overhead overhead = wire_overhead(canvas->trial);
    draw_heading(canvas, "Overhead");
    draw_text(canvas, INDENT, canvas->y, SANS, overhead_summary(&overhead));
    double top = canvas->y + 10, bar_x = MARGIN, key_x = MARGIN;
    canvas->y = top + BOX_HEIGHT + LINE_PITCH;
    for (Share share = 0; share < SHARE_COUNT; share++) {
        double part = overhead.bits[share] / overhead.line_bits;
        if (part == 0)
            continue;
        draw_box(canvas, bar_x, top, part * (WIDTH - 2 * MARGIN), BOX_HEIGHT, colours[share],
                 "none");
        bar_x += part * (WIDTH - 2 * MARGIN);
        key_x = draw_key(canvas, key_x, colours[share],
                         label("%s %.1f%%", share_names[share], 100 * part));
    }
}

static void draw_findings(Canvas *canvas)
{
    g_autoptr(GArray) findings = wire_findings(canvas->trial);
    draw_heading(canvas, "Receiver");
    for (unsigned i = 0; i < findings->len; i++) {
        const Finding *finding = &g_array_index(findings, Finding, i);
        canvas->y += LINE_PITCH;
        if (i == 0 || !g_str_equal(finding->topic, finding[-1].topic))
            draw_text(canvas, MARGIN, canvas->y, finding->alarming ? SANS " fill='" RED "'" : SANS,
                      label("%s", finding->topic));
        draw_text(canvas, INDENT, canvas->y, SANS, finding->text);
    }
}

void wire_write_svg(const WireTrial *trial, FILE *stream)
{
    g_autoptr(GString) body = g_string_new(NULL);
    Canvas canvas = {trial, body, MARGIN + 16};
    draw_text(&canvas, MARGIN, canvas.y, "font-size='26' font-weight='bold'", subject_title(trial));
    draw_text(&canvas, MARGIN, canvas.y += 26, "font-size='16' fill='" GREY "'", link_title(trial));
    canvas.y += 30;
    draw_legend(&canvas);
    canvas.y += 10;
    draw_lanes(&canvas);
    for (unsigned i = 0; i < trial->parts->len; i++)
        if (g_array_index(trial->parts, PacketPart, i).has_fields)
            draw_fields(&canvas, &g_array_index(trial->parts, PacketPart, i));
    draw_overhead(&canvas);
    draw_findings(&canvas);
    int height = (int)canvas.y + MARGIN;
    fprintf(stream,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' "
            "font-family='Helvetica,Arial,sans-serif' fill='" INK "'>\n<title>%s</title>\n"
            "<rect width='100%%' height='100%%' fill='white'/>\n%s</svg>\n",
            WIDTH, height, WIDTH, height, subject_title(trial).text, body->str);
}
