#include "tools/results/cables.h"

#include <math.h>

#include "models/link/damage.h"
#include "models/workload/coupling/coupling.h"
#include "sim/units.h"
#include "tools/results/fabric.h"

typedef struct {
    const Names *names;
    const PortRef *refs;
    Port *ends[2];
    Medium medium;
    LinkRate enabled; /* by both ends */
    LinkRate usual;   /* in the fabric */
    bool is_down;
} Cable;

static double gbps_of(LinkRate rate)
{
    return link_data_gbps(rate.speed, rate.width);
}

static Cable cable_at(const Simulation *simulation, uint32_t index, LinkRate usual)
{
    Cable cable = {simulation->scenario->names, simulation->fabric->topology->cables[index].ends,
                   .usual = usual};
    for (int end = 0; end < 2; end++) {
        cable.ends[end] = fabric_port(simulation->fabric, cable.refs[end]);
        cable.is_down |= cable.ends[end]->state == PORT_DOWN;
    }
    const LinkConfig *a = &cable.ends[0]->cold->config, *b = &cable.ends[1]->cold->config;
    cable.medium = link_medium(a, b);
    cable.enabled = (LinkRate){MIN(a->speed, b->speed), MIN(a->width, b->width)};
    return cable;
}

/* The rate that most cables are set to. A tie goes to the faster. */
static LinkRate usual_rate(const Simulation *simulation)
{
    uint32_t counts[SPEED_COUNT][WIDTH_COUNT] = {0};
    LinkRate usual = {0};
    for (uint32_t i = 0; i < simulation->fabric->topology->cable_count; i++) {
        LinkRate rate = cable_at(simulation, i, usual).enabled;
        uint32_t most = counts[usual.speed][usual.width], count = ++counts[rate.speed][rate.width];
        if (count > most || (count == most && gbps_of(rate) > gbps_of(usual)))
            usual = rate;
    }
    return usual;
}

/* Each of these gives an owned phrase, or NULL if its cause does not apply. */

static char *unplugged(const Cable *cable)
{
    return cable->ends[0]->cold->training.plugged ? NULL : g_strdup("unplugged");
}

static char *powered_off(const Cable *cable)
{
    for (int end = 0; end < 2; end++)
        if (cable->ends[end]->cold->training.unpowered)
            return g_strconcat(node_name(cable->names, cable->refs[end].node), " has no power",
                               NULL);
    return NULL;
}

static char *disabled(const Cable *cable)
{
    for (int end = 0; end < 2; end++) {
        const PortCold *cold = cable->ends[end]->cold;
        if (cold->phys_state == PHYS_DISABLED && !cold->training.unpowered) {
            g_autofree char *port = port_name(cable->names, cable->refs[end]);
            return g_strconcat(port, " is disabled", NULL);
        }
    }
    return NULL;
}

static char *past_reach(const Cable *cable)
{
    if (cable->is_down && cable->medium.length_m <= cable_reach_m(cable->medium.kind, SPEED_SDR))
        return NULL;
    return describe_overreach(cable->medium.kind, cable->medium.length_m, cable->enabled.speed);
}

static char *dead_lane(const Cable *cable)
{
    unsigned needed = cable->is_down ? 1 : width_lanes(cable->enabled.width);
    unsigned good = cable->medium.good_lanes;
    return good < needed ? g_strdup_printf("lane %u is dead", good) : NULL;
}

static bool could_train(const Cable *cable)
{
    return cable->is_down && cable->ends[0]->cold->training.connected &&
           cable->ends[0]->cold->phys_state != PHYS_DISABLED &&
           cable->ends[1]->cold->phys_state != PHYS_DISABLED;
}

static char *too_noisy(const Cable *cable)
{
    return could_train(cable) && port_is_swamped(cable->ends[0])
               ? g_strdup("too many bit errors to train")
               : NULL;
}

static char *still_training(const Cable *cable)
{
    return could_train(cable) && !port_is_swamped(cable->ends[0]) ? g_strdup("still training")
                                                                  : NULL;
}

static char *one_end_enables_less(const Cable *cable)
{
    LinkRate rates[] = {link_config_rate(&cable->ends[0]->cold->config),
                        link_config_rate(&cable->ends[1]->cold->config)};
    if (cable->is_down || (rates[0].speed == rates[1].speed && rates[0].width == rates[1].width))
        return NULL;
    int less = gbps_of(rates[1]) < gbps_of(rates[0]);
    g_autofree char *port = port_name(cable->names, cable->refs[less]);
    return g_strdup_printf("%s enables %s %s, and its peer %s %s", port,
                           width_names[rates[less].width], speed_names[rates[less].speed],
                           width_names[rates[!less].width], speed_names[rates[!less].speed]);
}

static char *below_par(const Cable *cable)
{
    if (cable->is_down || gbps_of(cable->enabled) >= gbps_of(cable->usual))
        return NULL;
    return g_strdup_printf("%s than the fabric's usual %s %s",
                           cable->enabled.speed < cable->usual.speed ? "slower" : "narrower",
                           width_names[cable->usual.width], speed_names[cable->usual.speed]);
}

static const struct {
    const char *name;
    char *(*describe)(const Cable *cable);
} causes[] = {
    {"unplugged", unplugged},     {"powered-off", powered_off},      {"disabled", disabled},
    {"reach", past_reach},        {"dead-lane", dead_lane},          {"noise", too_noisy},
    {"training", still_training}, {"one-end", one_end_enables_less}, {"below-par", below_par},
};

/* Appends every cause that applies, and returns the name of the first, or NULL. */
static const char *diagnose(const Cable *cable, GString *why)
{
    const char *first = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(causes); i++) {
        g_autofree char *phrase = causes[i].describe(cable);
        if (!phrase)
            continue;
        g_string_append_printf(why, "%s%s", first ? "; " : "", phrase);
        first = first ? first : causes[i].name;
    }
    return first;
}

char *why_cable_is_down(const Simulation *simulation, uint32_t index)
{
    Cable cable = cable_at(simulation, index, (LinkRate){0});
    GString *why = g_string_new(NULL);
    diagnose(&cable, why);
    return g_string_free(why, FALSE);
}

static void add_rate(json_t *json, const PortCold *cold, bool is_down)
{
    json_object_set_new(json, "speed",
                        is_down ? json_null() : json_string(speed_names[cold->speed]));
    json_object_set_new(json, "width",
                        is_down ? json_null() : json_string(width_names[cold->width]));
}

json_t *degraded_json(const Simulation *simulation)
{
    json_t *list = json_array();
    if (!simulation->fabric->is_running)
        return list;
    LinkRate usual = usual_rate(simulation);
    g_autoptr(GString) why = g_string_new(NULL);
    for (uint32_t i = 0; i < simulation->fabric->topology->cable_count; i++) {
        Cable cable = cable_at(simulation, i, usual);
        if (gbps_of(cable.enabled) < gbps_of(usual) &&
            is_coupling_port(simulation->scenario->traffic, cable.refs[0]))
            cable.usual = cable.enabled; /* its adapters set it */
        const char *cause = diagnose(&cable, g_string_truncate(why, 0));
        if (!cause)
            continue;
        json_t *entry =
            json_pack("{s[oo] ss ss}", "ports", port_name_json(cable.names, cable.refs[0]),
                      port_name_json(cable.names, cable.refs[1]), "cause", cause, "why", why->str);
        add_rate(entry, cable.ends[0]->cold, cable.is_down);
        json_array_append_new(list, entry);
    }
    return list;
}

void add_physical_layer(json_t *json, const Port *port, SimTime now)
{
    const LinkConfig *config = &port->cold->config;
    const FecCode *fec = port->state == PORT_DOWN ? NULL : port_fec(port);
    NoiseTally tally = port_noise_tally(port, now);
    add_rate(json, port->cold, port->state == PORT_DOWN);
    json_object_update_new(
        json, json_pack("{ss sf s{ss? sI sI}}", "cable", cable_kind_names[config->cable],
                        "length_m", config->length_m, "fec", "code", fec ? fec->name : NULL,
                        "corrected", (json_int_t)llround(tally.corrected), "uncorrectable",
                        (json_int_t)llround(tally.uncorrectable)));
}
