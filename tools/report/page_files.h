/* The files of page/, which scripts/embed turns into C at build time. */
#pragma once

typedef struct {
    const char *name;
    const unsigned char *text; /* ends with a NUL */
} PageFile;

extern const PageFile page_files[]; /* the last has no name */
