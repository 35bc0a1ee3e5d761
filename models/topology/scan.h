/* A cursor within a line of text. Each function skips blanks, and moves the cursor only if it
 * succeeds. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* In any letter case. A word is not followed by a letter. */
bool scan_text(const char **at, const char *text);
bool scan_word(const char **at, const char *word);
bool scan_decimal(const char **at, uint64_t *value);
bool scan_hex(const char **at, uint64_t *value);    /* with or without 0x */
bool scan_number(const char **at, uint64_t *value); /* decimal, or hexadecimal with 0x */
/* The end of the line, or a comment that runs to it. */
bool scan_end(const char **at);
