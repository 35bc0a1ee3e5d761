/* Text for a terminal: colours, and tables whose columns fit their cells. Whatever passes through
 * here has its control characters spelled out. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

typedef enum { PLAIN, HEADING, GOOD, DOUBTFUL, BAD } Style;

typedef struct {
    FILE *stream;
    bool colour;
} Screen;

/* In colour on a terminal, unless NO_COLOR is set. */
Screen screen_of(FILE *stream);
void screen_print(Screen screen, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* The same, and ends the line. */
void screen_print_line(Screen screen, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);

typedef struct {
    const char *alignment; /* 'l' or 'r' for each column */
    GArray *cells;
} TextTable;

TextTable text_table(const char *alignment);
/* `titles` has one for each column. */
TextTable text_table_headed(const char *alignment, const char *const *titles);
/* Takes `text`, and fills the next cell, row by row. */
void text_table_add(TextTable *table, Style style, char *text);
/* Prints the table, and frees its cells. */
void text_table_finish(TextTable *table, Screen screen);
