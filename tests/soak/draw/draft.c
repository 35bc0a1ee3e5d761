#include "tests/soak/draw/draft.h"

#include "tests/support/draw.h"

unsigned below(Draft *draft, unsigned bound)
{
    return random_below(&draft->random, bound);
}

bool one_in(Draft *draft, unsigned chances)
{
    return below(draft, chances) == 0;
}

const char *one_of(Draft *draft, const char *choices)
{
    g_autoptr(GString) choice = g_string_new(NULL);
    put_one_of(choice, &draft->random, "", choices);
    return g_intern_string(choice->str);
}

const char *any_of(Draft *draft, const GPtrArray *names)
{
    return names->pdata[below(draft, names->len)];
}

const char *other_than(Draft *draft, const GPtrArray *names, const char *taken)
{
    for (;;) {
        const char *name = any_of(draft, names);
        if (name != taken)
            return name;
    }
}

void put_key(Draft *draft, const char *key, const char *choices)
{
    const char *choice = one_of(draft, choices);
    if (*choice)
        put("%s: %s, ", key, choice);
}

void put_some_of(Draft *draft, const char *key, const GPtrArray *names, unsigned least)
{
    unsigned wanted = least + below(draft, MIN(names->len, 6) - least + 1);
    put("%s: [", key);
    for (unsigned i = 0; wanted > 0; i++) {
        if (below(draft, names->len - i) < wanted)
            put("%s%s", (const char *)names->pdata[i], --wanted ? ", " : "");
    }
    put("], ");
}
