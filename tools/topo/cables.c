#include "tools/topo/cables.h"

#include <math.h>

#include "models/link/config.h"
#include "sim/units.h"
#include "tools/command.h"
#include "tools/results/fabric.h"
#include "tools/summary/parts.h"

typedef struct {
    CableKind kind;
    const char *connector;
    uint32_t cables;
    double length_m, watts;
} Total;

typedef struct {
    LinkConfig defaults;
    GArray *totals; /* of Total */
    uint32_t without_speed, without_width, without_length;
    json_t *past_reach;
} Cabling;

static Total *total_for(GArray *totals, CableKind kind, const char *connector)
{
    for (unsigned i = 0; i < totals->len; i++) {
        Total *total = &g_array_index(totals, Total, i);
        if (total->kind == kind && g_str_equal(total->connector, connector))
            return total;
    }
    g_array_append_vals(totals, &(Total){.kind = kind, .connector = connector}, 1);
    return &g_array_index(totals, Total, totals->len - 1);
}

static void count_cable(Cabling *cabling, const TopoCable *cable, const Names *names)
{
    LinkSpeed speed = cable->has_speed ? cable->speed : cabling->defaults.speed;
    LinkWidth width = cable->has_width ? cable->width : cabling->defaults.width;
    double length_m = cable->has_length ? cable->length_m : cabling->defaults.length_m;
    CableKind kind = cable_choose(cable->kind, speed, length_m);
    cabling->without_speed += !cable->has_speed;
    cabling->without_width += !cable->has_width;
    cabling->without_length += !cable->has_length;

    Total *total = total_for(cabling->totals, kind, cable_connector(speed, width));
    total->cables++;
    total->length_m += length_m;
    total->watts += cable_watts(kind, speed, width);

    g_autofree char *why = describe_overreach(kind, length_m, speed);
    if (!why)
        return;
    bool trains = cable_limit_speed(kind, length_m, &speed);
    json_array_append_new(cabling->past_reach,
                          json_pack("{s[oo] ss? ss}", "ports",
                                    port_name_json(names, cable->ends[0]),
                                    port_name_json(names, cable->ends[1]), "speed",
                                    trains ? speed_names[speed] : NULL, "why", why));
}

static int compare_totals(const void *a, const void *b)
{
    const Total *left = a, *right = b;
    return left->kind != right->kind ? (int)left->kind - (int)right->kind
                                     : strcmp(left->connector, right->connector);
}

static json_t *metres_json(double length_m)
{
    return json_real(round(length_m * 1e3) / 1e3);
}

static json_t *assumed_json(const Cabling *cabling)
{
    const LinkConfig *defaults = &cabling->defaults;
    g_autofree char *length = format_length(defaults->length_m);
    return json_pack("{s{ss si} s{ss si} s{ss si}}", "speed", "value", speed_names[defaults->speed],
                     "cables", cabling->without_speed, "width", "value",
                     width_names[defaults->width], "cables", cabling->without_width, "length",
                     "value", length, "cables", cabling->without_length);
}

/* An aggregation node lies inside its switch. */
static bool is_internal(const Topology *topology, const TopoCable *cable)
{
    return node_is_aggregation_node(&topology->nodes[cable->ends[0].node]) ||
           node_is_aggregation_node(&topology->nodes[cable->ends[1].node]);
}

json_t *cabling_json(const Topology *topology)
{
    g_autoptr(Names) names = names_new(topology);
    g_autoptr(GArray) totals = g_array_new(FALSE, FALSE, sizeof(Total));
    Cabling cabling = {.totals = totals, .past_reach = json_array()};
    params_init(&link_params, &cabling.defaults);
    for (uint32_t i = 0; i < topology->cable_count; i++)
        if (!is_internal(topology, &topology->cables[i]))
            count_cable(&cabling, &topology->cables[i], names);
    g_array_sort(totals, compare_totals);

    json_t *kinds = json_array();
    double length_m = 0, watts = 0;
    for (unsigned i = 0; i < totals->len; i++) {
        const Total *total = &g_array_index(totals, Total, i);
        length_m += total->length_m;
        watts += total->watts;
        json_array_append_new(
            kinds, json_pack("{ss ss si so sf}", "kind", cable_kind_names[total->kind], "connector",
                             total->connector, "cables", total->cables, "length_m",
                             metres_json(total->length_m), "watts", total->watts));
    }
    return json_pack("{so sf so so so}", "length_m", metres_json(length_m), "watts", watts, "kinds",
                     kinds, "assumed", assumed_json(&cabling), "past_reach", cabling.past_reach);
}

static void append_amounts(GString *text, const json_t *total)
{
    g_autofree char *length = format_length(number_at(total, "length_m"));
    g_string_append_printf(text, "%s, %.10g W\n", length, number_at(total, "watts"));
}

static void append_assumptions(GString *text, json_t *assumed)
{
    const char *key;
    json_t *assumption;
    json_object_foreach(assumed, key, assumption)
    {
        g_autofree char *cables = counted(count_at(assumption, "cables"), "cable", "cables");
        if (count_at(assumption, "cables"))
            g_string_append_printf(text, "  assumed   %s, the default, for %s of unstated %s\n",
                                   text_at(assumption, "value"), cables, key);
    }
}

static void append_past_reach(GString *text, const json_t *cables)
{
    size_t count = json_array_size(cables);
    if (count)
        g_string_append_printf(text, "Past reach  %zu\n", count);
    for (size_t i = 0; i < MIN(count, MOST_LISTED); i++) {
        const json_t *cable = json_array_get(cables, i);
        const char *speed = text_at(cable, "speed");
        g_autofree char *ports = some_of(json_object_get(cable, "ports"), " to ", describe_name);
        g_autofree char *shown = printable(ports);
        g_string_append_printf(text, "  %s %s%s: %s\n", shown,
                               speed ? "trains at " : "does not train", speed ? speed : "",
                               text_at(cable, "why"));
    }
    if (count > MOST_LISTED)
        g_string_append_printf(text, "  ... and %zu more, which --json lists\n",
                               count - MOST_LISTED);
}

void append_cabling(GString *text, const Topology *topology)
{
    json_auto_t *cabling = cabling_json(topology);
    const json_t *kinds = json_object_get(cabling, "kinds");
    g_string_append(text, "Cabling     ");
    append_amounts(text, cabling);
    for (size_t i = 0; i < json_array_size(kinds); i++) {
        const json_t *total = json_array_get(kinds, i);
        g_string_append_printf(text, "  %-9s %d with %s, ", text_at(total, "kind"),
                               (int)count_at(total, "cables"), text_at(total, "connector"));
        append_amounts(text, total);
    }
    append_assumptions(text, json_object_get(cabling, "assumed"));
    append_past_reach(text, json_object_get(cabling, "past_reach"));
}
