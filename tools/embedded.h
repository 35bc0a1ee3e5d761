/* Files that scripts/embed turns into C at build time. The last of each table has no name. */
#pragma once

typedef struct {
    const char *name;          /* without its folder */
    const char *path;          /* from the project's root */
    const unsigned char *text; /* ends with a NUL */
} EmbeddedFile;

extern const EmbeddedFile page_files[];           /* tools/report/page */
extern const EmbeddedFile host_profile_files[];   /* profiles/hosts */
extern const EmbeddedFile switch_profile_files[]; /* profiles/switches */
extern const EmbeddedFile example_files[];        /* scenarios, topologies, docs/lessons */
