#include "tools/run/ranks_agree.h"

#include <string.h>

#include "sim/error.h"

enum { IS_READY = '+', HAS_FAILED = '-', DIGEST_DIGITS = 64 };

bool check_fit_for_ranks(const Scenario *scenario, GError **error)
{
    if (scenario->explain || scenario->capture.jobs)
        return fail(error,
                    "ibfab run: '%s' follows packets from node to node, so it needs one "
                    "process; use --threads in place of mpirun",
                    scenario->explain ? "explain" : "capture.flows");
    return true;
}

static void digest_file(GChecksum *digest, const char *path)
{
    g_autofree char *bytes = NULL;
    size_t size;
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && g_file_get_contents(path, &bytes, &size, NULL))
        g_checksum_update(digest, (const guchar *)bytes, (gssize)size);
}

static char *standing(const char *arguments, const char *scenario_path, const Scenario *scenario,
                      const GError *error)
{
    if (error)
        return g_strdup_printf("%c%s: %s", HAS_FAILED, g_get_host_name(), error->message);
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
    digest_file(digest, scenario_path);
    for (unsigned i = 0; i < scenario->input_paths->len; i++)
        digest_file(digest, scenario->input_paths->pdata[i]);
    return g_strdup_printf("%c%s%s", IS_READY, g_checksum_get_string(digest), arguments);
}

/* What the others have told, by rank. The caller frees the array and the bytes. */
static Mailbox *tell_all(Ranks *ranks, char *bytes, size_t size)
{
    g_autofree Mailbox *out = g_new(Mailbox, ranks->count);
    Mailbox *in = g_new0(Mailbox, ranks->count);
    for (unsigned rank = 0; rank < ranks->count; rank++)
        out[rank] = (Mailbox){bytes, size, 0};
    ranks->exchange(ranks, out, in);
    return in;
}

bool ranks_agree(Ranks *ranks, const char *arguments, const char *scenario_path,
                 const Scenario *scenario, GError **error)
{
    g_autofree char *own = standing(arguments, scenario_path, scenario, *error);
    g_autofree Mailbox *in = tell_all(ranks, own, strlen(own) + 1);
    for (unsigned rank = 0; rank < ranks->count; rank++) {
        const char *other = in[rank].bytes;
        if (other && !*error && *other == HAS_FAILED)
            fail(error, "ibfab run: rank %u on %s", rank, other + 1);
        else if (other && !*error && !g_str_equal(other + 1 + DIGEST_DIGITS, arguments))
            fail(error, "ibfab run: rank %u has other arguments than rank %u", rank, ranks->own);
        else if (other && !*error && !g_str_equal(other, own))
            fail(error, "ibfab run: rank %u has read other files than rank %u under the same names",
                 rank, ranks->own);
        g_free(in[rank].bytes);
    }
    return !*error;
}

bool any_rank(Ranks *ranks, bool own)
{
    g_autofree Mailbox *in = tell_all(ranks, (char[]){1}, own);
    bool any = own;
    for (unsigned rank = 0; rank < ranks->count; rank++) {
        any |= in[rank].used > 0;
        g_free(in[rank].bytes);
    }
    return any;
}
