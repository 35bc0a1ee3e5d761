#include "tools/cmd_wire.h"

#include <unistd.h>

#include "sim/error.h"
#include "tools/wire/writers.h"

static bool check_paths(const WireOptions *options, GError **error)
{
    static const char *const flags[] = {"json", "svg", "vcd", "pcap"};
    const char *paths[] = {options->json, options->svg, options->vcd,
                           is_standard_output(options->pcap) ? NULL : options->pcap};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
        for (size_t j = 0; paths[i] && j < i; j++)
            if (g_strcmp0(paths[i], paths[j]) == 0)
                return fail(error, "ibfab wire: --%s and --%s cannot both use '%s'", flags[j],
                            flags[i], paths[i]);
    return true;
}

static bool open_if_named(const char *path, Output **output, GError **error)
{
    return !path || (*output = output_open(path, error));
}

/* All files are opened before any is replaced. */
static bool write_files(const WireTrial *trial, GError **error)
{
    g_autoptr(Output) json = NULL;
    g_autoptr(Output) svg = NULL;
    g_autoptr(Output) vcd = NULL;
    if (!open_if_named(trial->options->json, &json, error) ||
        !open_if_named(trial->options->svg, &svg, error) ||
        !open_if_named(trial->options->vcd, &vcd, error))
        return false;
    json_auto_t *document = json ? wire_json(trial) : NULL;
    if (svg)
        wire_write_svg(trial, output_stream(svg));
    if (vcd)
        wire_write_vcd(trial, output_stream(vcd));
    return (!json || write_json(document, json, error)) && (!svg || output_commit(svg, error)) &&
           (!vcd || output_commit(vcd, error));
}

static bool wants_colour(void)
{
    const char *no_colour = g_getenv("NO_COLOR");
    return isatty(STDOUT_FILENO) && !(no_colour && *no_colour);
}

ExitStatus cmd_wire(char ***argv, GError **error)
{
    g_auto(WireOptions) options = {0};
    if (!wire_options_parse(&options, argv, error) || !check_paths(&options, error))
        return EXIT_BAD_INPUT;
    g_autoptr(WireTrial) trial = wire_trial_run(&options, error);
    if (!trial || !write_files(trial, error))
        return EXIT_BAD_INPUT;
    if (!is_standard_output(options.json) && !is_standard_output(options.svg) &&
        !is_standard_output(options.vcd))
        wire_write_text(trial, stdout, wants_colour());
    return EXIT_HELD;
}
