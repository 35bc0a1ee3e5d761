/* A parameter is declared once, beside its model, as a row that points into the model's settings
 * struct. Loading, --set, error messages and the reference page all work from these rows. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {               /* the field's C type: */
               PARAM_FLAG,   /* bool */
               PARAM_CHOICE, /* an enum: the index into `choices` */
               PARAM_COUNT,  /* int64_t */
               PARAM_SIZE,   /* int64_t, bytes */
               PARAM_TIME,   /* SimTime */
               PARAM_LENGTH, /* double, metres */
               PARAM_RATE,   /* double, bits per second */
               PARAM_RATIO,  /* double, no unit */
               PARAM_TEXT,   /* char *, owned */
               PARAM_LIST,   /* GStrv, owned; one value is a list of one */
} ParamType;

typedef struct {
    const char *name;
    ParamType type;
    size_t offset;
    const char *fallback;       /* as a user would type it; NULL leaves the field zero */
    const char *min, *max;      /* NULL: 0, and no upper limit */
    const char *const *choices; /* NULL-terminated; matched in any letter case */
    const char *help;
} Param;

typedef struct {
    const Param *params;
    size_t count;
} ParamGroup;

/* Bit i stands for a group's parameter i: it was given, and is not merely the default. */
typedef uint64_t ParamMask;

/* Sets every field to its default. */
void params_init(const ParamGroup *group, void *settings);
/* Frees the owned fields. */
void params_clear(const ParamGroup *group, void *settings);
/* An unknown name is an error, with a suggestion. */
const Param *params_find(const ParamGroup *group, const char *name, GError **error);
ParamMask params_bit(const ParamGroup *group, const char *name);
/* Copies the fields that `mask` names. */
void params_copy(const ParamGroup *group, void *to, const void *from, ParamMask mask);

/* Parses, checks the range and stores. For a list, appends. */
bool param_set(const Param *param, void *settings, const char *text, GError **error);
/* The index of `text` among `choices`, or an error that lists them. */
bool parse_choice(const char *text, const char *const *choices, int *index, GError **error);
/* Letter case does not matter, and '-' equals '_'. */
bool same_word(const char *a, const char *b);
/* As parse_choice, for any `what`, such as "key". */
bool find_word(const char *word, const char *const *words, const char *what, int *index,
               GError **error);
/* Replaces a list, its default included, with a copy of `items`. */
void param_set_list(const Param *param, void *settings, const char *const *items);
