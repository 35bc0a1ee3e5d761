/* The adapters and machines, and the vendor's rules on what may be joined to what. */
#include <string.h>

#include "models/workload/coupling/coupling.h"
#include "sim/error.h"
#include "sim/units.h"

enum {
    MOST_CHPIDS = 16, /* on a port */
    MOST_IFB3_CHPIDS = 4,
    FEW_SUBCHANNELS = 7,
    MANY_SUBCHANNELS = 32,
    LONG_REACH_BUFFER = 1 << 20, /* covers the round trip of the longest link (assumed) */
};

enum { Z9, Z10, Z196, ZEC12 };
static const char *const machine_names[] = {"z9", "z10", "z196", "zEC12", NULL};

enum { HCA1_O, HCA2_C, HCA2_O, HCA3_O, HCA2_O_LR, HCA3_O_LR };
static const char *const adapter_names[] = {"HCA1-O",    "HCA2-C",    "HCA2-O", "HCA3-O",
                                            "HCA2-O LR", "HCA3-O LR", NULL};

#define EITHER_LR (1U << HCA2_O_LR | 1U << HCA3_O_LR)

static const struct {
    LinkRate rate;
    unsigned ports;
    int first_machine, last_machine;
    unsigned peers; /* a bit for each adapter that it connects to */
} adapters[] = {
    [HCA1_O] = {{SPEED_SDR, WIDTH_12X}, 2, Z9, Z9, 1U << HCA2_O},
    [HCA2_C] = {{SPEED_DDR, WIDTH_12X}, 2, Z10, ZEC12, 0},
    [HCA2_O] = {{SPEED_DDR, WIDTH_12X}, 2, Z10, ZEC12, 1U << HCA1_O | 1U << HCA2_O | 1U << HCA3_O},
    [HCA3_O] = {{SPEED_DDR, WIDTH_12X}, 2, Z196, ZEC12, 1U << HCA2_O | 1U << HCA3_O},
    [HCA2_O_LR] = {{SPEED_DDR, WIDTH_1X}, 2, Z10, ZEC12, EITHER_LR},
    [HCA3_O_LR] = {{SPEED_DDR, WIDTH_1X}, 4, Z196, ZEC12, EITHER_LR},
};

static const struct {
    CableKind cable;
    double reach_m;
} media[WIDTH_COUNT] = {[WIDTH_1X] = {CABLE_LR, 175e3}, [WIDTH_12X] = {CABLE_AOC, 150}};

/* One entry's turn. */
typedef struct {
    const Traffic *traffic;
    CouplingConfig *config;
    const Surroundings *around;
    const char **key;
} Check;

static const char *name_at(const Check *check, int end)
{
    return node_name(check->around->names, check->config->ports[end].node);
}

/* A host that is named without a port may use any. */
static bool is_meant(PortRef port, PortRef named, const char *as_typed)
{
    return port.node == named.node && (port.port == named.port || !strchr(as_typed, ':'));
}

static bool find_cable(const Check *check, GError **error)
{
    const Traffic *traffic = check->traffic;
    const Topology *topology = check->around->topology;
    *check->key = "from";
    if (!traffic->from || !traffic->to || traffic->members->len != 1)
        return fail(error, "a coupling link needs one host in 'from' and another in 'to'");
    PortRef from = g_array_index(traffic->members, PortRef, 0);
    for (PortRef at = {from.node, 1}; at.port <= topology->nodes[at.node].port_count; at.port++) {
        const TopoPort *port = topology_port(topology, at);
        if (port_is_cabled(port) && port->peer.node != at.node &&
            is_meant(at, from, traffic->from) &&
            is_meant(port->peer, traffic->target, traffic->to)) {
            check->config->ports[0] = at;
            check->config->ports[1] = port->peer;
            return true;
        }
    }
    g_autofree char *near = port_name(check->around->names, from);
    g_autofree char *far = port_name(check->around->names, topology_port(topology, from)->peer);
    return fail(error,
                "a coupling link is one cable from '%s' to '%s', with no switch or router between, "
                "and %s leads to %s",
                traffic->from, traffic->to, near, far);
}

/* One word stands for both ends. "HCA3-O-LR" is "HCA3-O LR". */
static bool read_pair(GStrv words, const char *const *known, const char *what, int found[2],
                      GError **error)
{
    unsigned count = g_strv_length(words);
    if (count != 1 && count != 2)
        return fail(error, "name one %s for both ends, or one for each", what);
    for (unsigned end = 0; end < 2; end++) {
        g_autofree char *word = g_strstrip(g_strdup(words[end % count]));
        char *suffix = strcasestr(word, "-LR");
        if (suffix)
            *suffix = ' ';
        if (!find_word(word, known, what, &found[end], error))
            return false;
    }
    return true;
}

static bool check_adapters(const Check *check, GError **error)
{
    CouplingConfig *config = check->config;
    const int *pair = config->adapters;
    *check->key = "adapters";
    if (!read_pair(config->adapter_names, adapter_names, "adapter", config->adapters, error))
        return false;
    for (int end = 0; end < 2; end++) {
        if (!adapters[pair[end]].peers)
            return fail(error, "an %s serves its machine's I/O cages, and carries no coupling link",
                        adapter_names[pair[end]]);
        if (config->ports[end].port > adapters[pair[end]].ports)
            return fail(error, "an %s has %u ports, and this link is on port %u of %s",
                        adapter_names[pair[end]], adapters[pair[end]].ports,
                        config->ports[end].port, name_at(check, end));
    }
    if (adapters[pair[0]].peers >> pair[1] & 1)
        return true;
    g_autoptr(GString) peers = g_string_new(NULL);
    for (unsigned i = 0; adapter_names[i]; i++)
        if (adapters[pair[0]].peers >> i & 1)
            g_string_append_printf(peers, "%s%s", peers->len ? " or " : "", adapter_names[i]);
    return fail(error, "an %s cannot connect to an %s, only to an %s", adapter_names[pair[0]],
                adapter_names[pair[1]], peers->str);
}

static bool check_machines(const Check *check, GError **error)
{
    CouplingConfig *config = check->config;
    *check->key = "machines";
    for (int end = 0; end < 2; end++)
        config->machines[end] = MIN(Z196, adapters[config->adapters[end]].last_machine);
    if (config->machine_names &&
        !read_pair(config->machine_names, machine_names, "machine", config->machines, error))
        return false;
    for (int end = 0; end < 2; end++) {
        int adapter = config->adapters[end], machine = config->machines[end];
        if (machine < adapters[adapter].first_machine || machine > adapters[adapter].last_machine)
            return fail(error, "a %s takes no %s, which came with the %s", machine_names[machine],
                        adapter_names[adapter], machine_names[adapters[adapter].first_machine]);
    }
    return true;
}

static bool check_subchannels(const Check *check, GError **error)
{
    const CouplingConfig *config = check->config;
    *check->key = "subchannels";
    if (config->subchannels == FEW_SUBCHANNELS)
        return true;
    if (config->subchannels != MANY_SUBCHANNELS)
        return fail(error, "a CHPID has 7 subchannels or 32, not %d", (int)config->subchannels);
    if (adapters[config->adapters[0]].rate.width != WIDTH_1X)
        return fail(error, "a 12x link has 7 subchannels for each CHPID; 32 need a 1x link, as "
                           "'adapters: HCA3-O LR' makes");
    return MIN(config->machines[0], config->machines[1]) >= Z196 ||
           fail(error, "32 subchannels need a z196 or later at both ends");
}

static bool gives(ParamMask given, const char *key)
{
    return given & params_bit(&link_params, key);
}

/* What the scenario states must suit the adapters, and the rest follows from them. */
static bool settle_end(const Check *check, int end, GError **error)
{
    CouplingConfig *config = check->config;
    uint32_t index = cable_end(check->around->topology, config->ports[end]);
    LinkConfig *link = &check->around->links->ends[index];
    ParamMask given = check->around->links->given[index];
    const char *adapter = adapter_names[config->adapters[end]];
    LinkRate rate = adapters[config->adapters[end]].rate;
    if (gives(given, "width") && link->width != rate.width)
        return fail(error, "an %s is %s, and its cable is given as %s; leave 'width' out", adapter,
                    width_names[rate.width], width_names[link->width]);
    if (gives(given, "speed") && link->speed > SPEED_DDR)
        return fail(error, "an %s runs at %s, and its cable is given as %s; leave 'speed' out",
                    adapter, speed_names[rate.speed], speed_names[link->speed]);
    if (link->cable != CABLE_AUTO && cable_is_copper(link->cable))
        return fail(error, "an %s is optical, and its cable is given as %s; leave 'cable' out",
                    adapter, cable_kind_names[link->cable]);
    if (link->length_m > media[rate.width].reach_m) {
        g_autofree char *reach = format_length(media[rate.width].reach_m);
        g_autofree char *length = format_length(link->length_m);
        return fail(error, "an %s reaches %s, and its cable is %s long%s", adapter, reach, length,
                    rate.width == WIDTH_1X ? "" : "; 'adapters: HCA3-O LR' reaches further");
    }
    link->width = rate.width;
    link->speed = MIN(link->speed, rate.speed);
    if (link->cable == CABLE_AUTO)
        link->cable = media[rate.width].cable;
    if (rate.width == WIDTH_1X && !gives(given, "buffer") && !gives(given, "extended_credits")) {
        link->buffer = LONG_REACH_BUFFER;
        link->extended_credits = true;
    }
    return true;
}

/* Both ends offer the rate that they agree on, so that the link does not count as degraded. */
static bool settle_cable(const Check *check, GError **error)
{
    *check->key = "adapters";
    if (!settle_end(check, 0, error) || !settle_end(check, 1, error))
        return false;
    size_t cable = topology_port(check->around->topology, check->config->ports[0])->cable;
    LinkConfig *ends = &check->around->links->ends[2 * cable];
    ends[0].speed = ends[1].speed = MIN(ends[0].speed, ends[1].speed);
    check->config->rate = link_config_rate(ends);
    return true;
}

static bool check_agreement(const Check *check, const Traffic *earlier, GError **error)
{
    const CouplingConfig *config = check->config, *other = earlier->config;
    for (int i = 0; i < 4; i++) {
        int end = i / 2, its_end = i % 2;
        if (config->ports[end].node != other->ports[its_end].node)
            continue;
        *check->key = "adapters";
        if (config->adapters[end] != other->adapters[its_end])
            return fail(error, "%s is an %s here, and an %s at %s", name_at(check, end),
                        adapter_names[config->adapters[end]],
                        adapter_names[other->adapters[its_end]], earlier->origin);
        *check->key = "machines";
        if (config->machines[end] != other->machines[its_end])
            return fail(error, "%s is in a %s here, and in a %s at %s", name_at(check, end),
                        machine_names[config->machines[end]],
                        machine_names[other->machines[its_end]], earlier->origin);
        *check->key = "coupling";
        bool is_timing_only = config->use == COUPLING_TIMING_ONLY;
        if (is_timing_only != (other->use == COUPLING_TIMING_ONLY) &&
            (is_timing_only ? its_end : end) == 1)
            return fail(error,
                        "%s holds a coupling facility, so none of its links is timing-only (see "
                        "also %s); give 'timing' to an entry with requests",
                        name_at(check, end), earlier->origin);
    }
    return true;
}

static bool couples_at(const Traffic *entry, PortRef port)
{
    const CouplingConfig *config = entry->config;
    return entry->kind == &coupling_kind &&
           (port_ref_equal(config->ports[0], port) || port_ref_equal(config->ports[1], port));
}

bool is_coupling_port(const GArray *traffic, PortRef port)
{
    for (unsigned i = 0; i < traffic->len; i++)
        if (couples_at(&g_array_index(traffic, Traffic, i), port))
            return true;
    return false;
}

/* Entries on one cable are sysplexes that share it. Their CHPIDs count together. */
static bool share_port(const Check *check, GError **error)
{
    const CouplingConfig *config = check->config;
    const GArray *entries = check->around->traffic;
    g_autoptr(GPtrArray) sharers = g_ptr_array_new();
    int64_t chpids = 0;
    for (unsigned i = 0; i < entries->len; i++) {
        const Traffic *entry = &g_array_index(entries, Traffic, i);
        if (entry->kind != &coupling_kind)
            continue;
        CouplingConfig *other = entry->config;
        if (!check_agreement(check, entry, error))
            return false;
        if (couples_at(entry, config->ports[0])) {
            g_ptr_array_add(sharers, other);
            chpids += other->chpids;
        }
    }
    *check->key = "chpids";
    if (chpids > MOST_CHPIDS)
        return fail(error, "this makes %d CHPIDs on %s:%u, and a port carries at most %d",
                    (int)chpids, name_at(check, 0), config->ports[0].port, MOST_CHPIDS);
    bool runs_ifb3 = config->adapters[0] == HCA3_O && config->adapters[1] == HCA3_O &&
                     chpids <= MOST_IFB3_CHPIDS;
    for (unsigned i = 0; i < sharers->len; i++)
        ((CouplingConfig *)sharers->pdata[i])->protocol = runs_ifb3 ? PROTOCOL_IFB3 : PROTOCOL_IFB;
    return true;
}

bool coupling_settle_link(Traffic *traffic, const Surroundings *surroundings, const char **key,
                          GError **error)
{
    Check check = {traffic, traffic->config, surroundings, key};
    return find_cable(&check, error) && check_adapters(&check, error) &&
           check_machines(&check, error) && check_subchannels(&check, error) &&
           share_port(&check, error) && settle_cable(&check, error);
}
