/* The marks of a plot. Each of its lines has a colour, dashes and a marker. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

enum { LETTER_WIDTH = 7 };

/* Shortens the text to `most` letters. */
void svg_text(FILE *stream, const char *class, double x, double y, const char *text, long most);
/* Opens a group in the line's colour, which the caller closes. */
void svg_open_line(FILE *stream, unsigned line);
void svg_stroke(FILE *stream, unsigned line, const char *path);
void svg_marker(FILE *stream, unsigned line, double x, double y, bool hollow);
