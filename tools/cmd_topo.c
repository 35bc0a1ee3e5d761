#include "tools/cmd_topo.h"

#include "models/topology/load.h"
#include "models/topology/survey.h"
#include "models/topology/writers.h"
#include "sim/error.h"
#include "sim/params.h"
#include "tools/output/json.h"
#include "tools/results/fabric.h"
#include "tools/summary/parts.h"
#include "tools/topo/cables.h"
#include "tools/topo/draw.h"

typedef enum { TO_IBNETDISCOVER, TO_DOT, TO_SVG, TO_SLURM, TO_SUMMARY } Format;

static const char *const format_names[] = {"ibnetdiscover", "dot", "svg", "slurm", NULL};

static void append_tier(GString *text, unsigned number, const TierCount *tier)
{
    g_string_append_printf(text, "  tier %-4u %u", number, tier->switches);
    if (tier->most_hosts) {
        g_string_append_printf(text, ", with %u", tier->fewest_hosts);
        if (tier->fewest_hosts < tier->most_hosts)
            g_string_append_printf(text, " to %u", tier->most_hosts);
        g_string_append_printf(text, " host%s%s", tier->most_hosts > 1 ? "s" : "",
                               tier->switches > 1 ? " each" : "");
    }
    g_string_append_c(text, '\n');
}

static void append_subnets(GString *text, const Topology *topology)
{
    g_autoptr(SubnetMap) map = subnet_map_new(topology);
    if (!map->is_routed)
        return;
    g_autoptr(Names) names = names_new(topology);
    g_string_append_printf(text, "\nSubnets     %u", map->count);
    for (const SubnetEntry *subnet = map->entries; subnet < map->entries + map->count; subnet++) {
        g_autofree char *hosts = counted(subnet->hosts, "host", "hosts");
        g_autofree char *switches = counted(subnet->switches, "switch", "switches");
        g_autofree char *routers = counted(subnet->routers, "router", "routers");
        g_autofree char *first = printable(node_name(names, subnet->first.node));
        g_string_append_printf(text, "\n  %-9s %s, %s, %s; starts with %s", subnet->name, hosts,
                               switches, routers, first);
    }
}

/* NULL unless routers part the fabric. */
static json_t *subnet_sizes_json(const Topology *topology)
{
    g_autoptr(SubnetMap) map = subnet_map_new(topology);
    json_t *subnets = map->is_routed ? json_object() : NULL;
    for (uint32_t i = 0; subnets && i < map->count; i++)
        json_object_set_new(subnets, map->entries[i].name, subnet_size_json(&map->entries[i]));
    return subnets;
}

static void write_summary(const Topology *topology, GString *text,
                          GPtrArray *warnings G_GNUC_UNUSED)
{
    g_autoptr(Survey) survey = survey_new(topology);
    g_string_append_printf(text, "Switches    %u\n", survey->switches);
    for (unsigned tier = survey->tiers->len; tier > 0; tier--)
        append_tier(text, tier, &g_array_index(survey->tiers, TierCount, tier - 1));
    g_string_append_printf(text, "Adapters    %u", survey->hosts + survey->aggregation_nodes);
    if (survey->aggregation_nodes)
        g_string_append_printf(text, " (hosts %u, aggregation nodes %u)", survey->hosts,
                               survey->aggregation_nodes);
    else if (survey->hosts)
        g_string_append(text, " (all hosts)");
    if (survey->routers)
        g_string_append_printf(text, "\nRouters     %u", survey->routers);
    append_subnets(text, topology);
    g_string_append_printf(text, "\nCables      %u\n", topology->cable_count);
    for (unsigned i = 0; i < survey->rates->len; i++) {
        const RateCount *rate = &g_array_index(survey->rates, RateCount, i);
        g_string_append_printf(text, "  %-9s %u\n", rate->name, rate->cables);
    }
    append_cabling(text, topology);
    g_string_append(text, survey->oddities->len ? "Oddities\n" : "Oddities    none\n");
    for (unsigned i = 0; i < survey->oddities->len; i++) {
        g_autofree char *oddity = printable(survey->oddities->pdata[i]);
        g_string_append_printf(text, "  %s\n", oddity);
    }
}

static json_t *summary_json(const Topology *topology)
{
    g_autoptr(Survey) survey = survey_new(topology);
    json_t *rates = json_object(), *tiers = json_array(), *oddities = json_array();
    for (unsigned i = 0; i < survey->rates->len; i++) {
        const RateCount *rate = &g_array_index(survey->rates, RateCount, i);
        json_object_set_new(rates, rate->name, json_integer(rate->cables));
    }
    for (unsigned i = 0; i < survey->tiers->len; i++)
        json_array_append_new(tiers,
                              json_integer(g_array_index(survey->tiers, TierCount, i).switches));
    for (unsigned i = 0; i < survey->oddities->len; i++)
        json_array_append_new(oddities, json_string(survey->oddities->pdata[i]));
    return json_pack("{si so si si so so si so so so*}", "version", 1, "fabric",
                     fabric_json(topology), "hosts", survey->hosts, "aggregation_nodes",
                     survey->aggregation_nodes, "tiers", tiers, "rates", rates, "islands",
                     survey->islands, "oddities", oddities, "cabling", cabling_json(topology),
                     "subnets", subnet_sizes_json(topology));
}

static void (*const writers[])(const Topology *topology, GString *text, GPtrArray *warnings) = {
    [TO_IBNETDISCOVER] = write_ibnetdiscover,
    [TO_DOT] = write_dot,
    [TO_SVG] = write_svg,
    [TO_SLURM] = write_slurm,
    [TO_SUMMARY] = write_summary,
};

/* Either path may be NULL. */
static bool write_outputs(const Topology *topology, Format format, char *text_path, char *json_path,
                          GPtrArray *warnings, GError **error)
{
    enum { OUT_TEXT, OUT_JSON, OUT_COUNT };
    g_auto(Outputs) outputs = {0};
    if (!outputs_open(&outputs, (char *[]){text_path, json_path}, OUT_COUNT, error))
        return false;
    if (text_path) {
        g_autoptr(GString) text = g_string_new(NULL);
        writers[format](topology, text, warnings);
        fputs(text->str, outputs_stream(&outputs, OUT_TEXT));
    }
    if (json_path) {
        json_auto_t *json = summary_json(topology);
        json_write(json, outputs_stream(&outputs, OUT_JSON));
    }
    return outputs_commit(&outputs, error);
}

static bool convert(const char *spec, Format format, char *text_path, char *json_path,
                    GPtrArray *warnings, GError **error)
{
    g_autoptr(Topology) topology = topology_load(spec, (TopologyOrigin){0}, warnings, error);
    if (!topology)
        return false;
    if (format == TO_IBNETDISCOVER && !subnets_assign_lids(topology, error))
        return locate_error(error, spec, 0);
    return write_outputs(topology, format, text_path, json_path, warnings, error);
}

static bool choose_format(const char *to, const char *text_path, const char *json_path, int *format,
                          GError **error)
{
    *format = TO_SUMMARY;
    if (to && !parse_choice(to, format_names, format, error))
        return locate_error(error, "ibfab topo: --to", 0);
    if (text_path && !to)
        return fail(error, "ibfab topo: -o needs --to, to say what to write");
    if (to &&
        (g_strcmp0(text_path ? text_path : "-", json_path) == 0 || same_file(text_path, json_path)))
        return fail(error, "ibfab topo: --to and --json cannot both write to '%s'", json_path);
    return true;
}

ExitStatus cmd_topo(char ***argv, GError **error)
{
    char *to = NULL, *output = NULL, *json = NULL;
    const GOptionEntry options[] = {
        {"to", 0, 0, G_OPTION_ARG_STRING, &to, "Convert to ibnetdiscover, dot, svg or slurm",
         "FORMAT"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
         "Write the conversion to F, not to standard output", "F"},
        {"json", 0, 0, G_OPTION_ARG_FILENAME, &json, "Write the summary as JSON to F", "F"},
        {0},
    };
    int format;
    if (!command_parse(argv, "TOPOLOGY",
                       "Summarise, check, convert or draw a topology: ibnetdiscover's output, an "
                       "ibsim net file,\nDOT, or a generator such as fat-tree:k=8.",
                       options, error) ||
        !choose_format(to, output, json, &format, error))
        return EXIT_BAD_INPUT;
    char *text_path = output ? output : is_standard_output(json) ? NULL : "-";
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    bool done = convert((*argv)[1], format, text_path, json, warnings, error);
    print_warnings(warnings);
    return done ? EXIT_HELD : EXIT_BAD_INPUT;
}
