#include "tools/cmd_wire.h"

#include "sim/error.h"
#include "tools/output/json.h"
#include "tools/output/text_table.h"
#include "tools/wire/writers.h"

#define COMMAND "ibfab wire"

enum { OUT_JSON, OUT_SVG, OUT_VCD, OUT_COUNT };

static bool check_outputs(const WireOptions *options, char *const *paths, GError **error)
{
    static const char *const names[OUT_COUNT + 1] = {"--json", "--svg", "--vcd"};
    for (int i = 0; i < OUT_COUNT; i++)
        if (same_file(paths[i], options->pcap))
            return fail(error, "'%s' is an input, and would be overwritten", paths[i]);
    return outputs_differ(names, (const char *const *)paths, error);
}

static bool write_outputs(const WireTrial *trial, char *const *paths, GError **error)
{
    g_auto(Outputs) outputs = {0};
    if (!outputs_open(&outputs, paths, OUT_COUNT, error))
        return false;
    if (paths[OUT_JSON]) {
        json_auto_t *document = wire_json(trial);
        json_write(document, outputs_stream(&outputs, OUT_JSON));
    }
    if (paths[OUT_SVG])
        wire_write_svg(trial, outputs_stream(&outputs, OUT_SVG));
    if (paths[OUT_VCD])
        wire_write_vcd(trial, outputs_stream(&outputs, OUT_VCD));
    if (!outputs_take_standard_output(&outputs))
        wire_write_text(trial, stdout, screen_of(stdout).colour);
    return outputs_commit(&outputs, error);
}

ExitStatus cmd_wire(char ***argv, GError **error)
{
    g_auto(WireOptions) options = {0};
    if (!wire_options_parse(&options, argv, error))
        return EXIT_BAD_INPUT;
    char *const paths[OUT_COUNT] = {options.json, options.svg, options.vcd};
    if (!check_outputs(&options, paths, error)) {
        locate_error(error, COMMAND, 0);
        return EXIT_BAD_INPUT;
    }
    g_autoptr(WireTrial) trial = wire_trial_run(&options, error);
    return trial && write_outputs(trial, paths, error) ? EXIT_HELD : EXIT_BAD_INPUT;
}
