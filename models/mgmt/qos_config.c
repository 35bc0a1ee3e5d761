#include "models/mgmt/qos_config.h"

#include <string.h>

#include "sim/error.h"
#include "sim/units.h"

static const Param qos_rows[] = {
    {"sl2vl", PARAM_LIST, offsetof(QosConfig, sl2vl),
     .help = "The VL of SL0, SL1 and so on, where 15 drops; an SL left out uses SL modulo vls."},
    {"vlarb_high", PARAM_LIST, offsetof(QosConfig, vlarb_high),
     .help = "The high-priority arbitration table, as VL:weight entries in 64-byte blocks."},
    {"vlarb_low", PARAM_LIST, offsetof(QosConfig, vlarb_low),
     .help = "The low-priority table; if neither table is given, all VLs weigh the same here."},
    {"high_limit", PARAM_COUNT, offsetof(QosConfig, high_limit), "0", "0", "255",
     .help = "4 KiB units that the high table may send before the low one has a turn; 0 is one "
             "packet, 255 no limit."},
};

const ParamGroup qos_params = {qos_rows, G_N_ELEMENTS(qos_rows)};

/* One full packet a turn, and as many bytes in smaller ones. */
enum { DEFAULT_WEIGHT = MAX_MTU / 64 };

/* The items of a list, with those that hold commas split up. A last comma is harmless. */
static GStrv split_items(GStrv list)
{
    g_autofree char *text = list ? g_strstrip(g_strjoinv(",", list)) : g_strdup("");
    if (g_str_has_suffix(text, ","))
        text[strlen(text) - 1] = '\0';
    return g_strsplit(text, ",", -1);
}

static bool parse_number(char *text, const char *what, int64_t most, uint8_t *number,
                         GError **error)
{
    int64_t value;
    if (!parse_count(g_strstrip(text), &value, NULL) || value < 0 || value > most)
        return fail(error, "'%s' is not a %s from 0 to %" G_GINT64_FORMAT, text, what, most);
    *number = value;
    return true;
}

static bool fail_missing_vl(GError **error, unsigned vl, unsigned vls)
{
    return fail(error, "there is no VL%u with vls: %u; it needs vls: %u or more", vl, vls, vl + 1);
}

static bool parse_map(GStrv list, unsigned vls, uint8_t map[SL_COUNT], GError **error)
{
    g_auto(GStrv) items = split_items(list);
    unsigned count = g_strv_length(items);
    if (count > SL_COUNT)
        return fail(error, "%u entries, but there are only %d SLs", count, SL_COUNT);
    for (unsigned sl = 0; sl < SL_COUNT; sl++) {
        map[sl] = sl % vls;
        if (sl < count && !parse_number(items[sl], "VL", MANAGEMENT_VL, &map[sl], error))
            return false;
        if (map[sl] >= vls && map[sl] != MANAGEMENT_VL)
            return fail_missing_vl(error, map[sl], vls);
    }
    return true;
}

static bool parse_weights(GStrv list, unsigned vls, QosWeights *table, GError **error)
{
    g_auto(GStrv) items = split_items(list);
    unsigned count = g_strv_length(items);
    if (count > QOS_MAX_WEIGHTS)
        return fail(error, "%u entries, but a table holds at most %d", count, QOS_MAX_WEIGHTS);
    for (unsigned i = 0; i < count; i++) {
        g_auto(GStrv) parts = g_strsplit(items[i], ":", -1);
        uint8_t vl = 0, weight = 0;
        if (g_strv_length(parts) != 2)
            return fail(error, "'%s' is not VL:weight, as in 0:192,1:64", g_strstrip(items[i]));
        if (!parse_number(parts[0], "data VL", MAX_DATA_VLS - 1, &vl, error) ||
            !parse_number(parts[1], "weight", UINT8_MAX, &weight, error))
            return false;
        if (weight == 0) /* OpenSM's tables list every VL, the unused ones like this */
            continue;
        if (vl >= vls)
            return fail_missing_vl(error, vl, vls);
        table->entries[table->count].vl = vl;
        table->entries[table->count++].weight = weight;
    }
    return true;
}

static bool blame(const char *name, const char **key, GError **error)
{
    if (key)
        *key = name;
    g_prefix_error(error, "%s: ", name);
    return false;
}

bool qos_tables_parse(const QosConfig *config, unsigned vls, QosTables *tables, const char **key,
                      GError **error)
{
    *tables = (QosTables){.high_limit = config->high_limit};
    if (!parse_map(config->sl2vl, vls, tables->sl2vl, error))
        return blame("sl2vl", key, error);
    if (!parse_weights(config->vlarb_high, vls, &tables->high, error))
        return blame("vlarb_high", key, error);
    if (!parse_weights(config->vlarb_low, vls, &tables->low, error))
        return blame("vlarb_low", key, error);
    if (config->vlarb_high || config->vlarb_low)
        return true;
    for (unsigned vl = 0; vl < vls; vl++) {
        tables->low.entries[vl].vl = vl;
        tables->low.entries[vl].weight = DEFAULT_WEIGHT;
    }
    tables->low.count = vls;
    return true;
}

static bool lists_vl(const QosWeights *table, unsigned vl)
{
    for (unsigned i = 0; i < table->count; i++)
        if (table->entries[i].vl == vl)
            return true;
    return false;
}

bool qos_serves_vl(const QosTables *tables, unsigned vl)
{
    return lists_vl(&tables->high, vl) || lists_vl(&tables->low, vl);
}
