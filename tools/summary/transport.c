#include "tools/summary/transport.h"

static const struct {
    const char *key, *one, *many;
    Style style;
} counts[] = {
    {"swaps", "swap succeeded", "swaps succeeded", PLAIN},
    {"rnr_naks", "RNR NAK", "RNR NAKs", DOUBTFUL},
    {"migrations", "connection moved to its alternate path",
     "connections moved to their alternate paths", DOUBTFUL},
    {"flushed", "request flushed", "requests flushed", DOUBTFUL},
    {"corrupt", "packet with the wrong payload", "packets with the wrong payload", BAD},
};

static void print_note(Screen screen, Style style, const char *name, char *text)
{
    screen_print_line(screen, style, "  %s: %s", name, text);
    g_free(text);
}

void print_transport_notes(Screen screen, const char *name, const json_t *flow)
{
    if (json_object_get(flow, "atomic_value")) {
        g_autofree char *value = grouped(count_at(flow, "atomic_value"));
        print_note(screen, PLAIN, name, g_strconcat("the atomics' value ended at ", value, NULL));
    }
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        if (count_at(flow, counts[i].key))
            print_note(screen, counts[i].style, name,
                       counted(count_at(flow, counts[i].key), counts[i].one, counts[i].many));
    if (json_object_get(flow, "corrupt") && !count_at(flow, "corrupt") && count_at(flow, "bytes"))
        print_note(screen, PLAIN, name, g_strdup("each payload that arrived was right"));
    if (text_at(flow, "receive_error"))
        print_note(screen, BAD, name,
                   g_strconcat("a receive failed with ", text_at(flow, "receive_error"), NULL));
}
