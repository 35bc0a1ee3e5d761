/* `sm.config`: an opensm.conf. Most of its keys become keys of `sm` that remember their line in
 * that file, so that they are checked as typed ones are. Its QoS keys become tables. */
#include "models/link/guard.h"
#include "models/mgmt/opensm_file.h"
#include "sim/error.h"
#include "sim/text_file.h"
#include "tools/scenario/sections.h"

typedef struct {
    const Loader *loader;
    OpensmFile *file;
    const char *path;
    DocNode *section; /* `sm` */
} Import;

static OpensmSetting *take(const Import *import, const char *key)
{
    OpensmSetting *setting = g_hash_table_lookup(import->file->by_key, key);
    setting->is_taken = true;
    return setting;
}

static Place place_of(const Import *import, const OpensmSetting *setting)
{
    return (Place){import->path, setting->line};
}

static void put_key(const Import *import, const OpensmSetting *setting, const char *key,
                    const char *text)
{
    if (!doc_find(import->section, key))
        doc_put(import->section, key,
                document_add(import->loader->scenario->document, DOC_TEXT, text,
                             place_of(import, setting)));
}

static bool read_number(const Import *import, const OpensmSetting *setting, uint64_t least,
                        uint64_t most, uint64_t *number, GError **error)
{
    return (parse_c_number(setting->value, number) && *number >= least && *number <= most) ||
           fail_in(error, place_of(import, setting), "%s takes a number from %u to %u, not '%s'",
                   setting->key, (unsigned)least, (unsigned)most, setting->value);
}

static bool read_switch(const Import *import, const char *key, bool *is_on, GError **error)
{
    static const Param flag = {.type = PARAM_FLAG};
    const OpensmSetting *setting = take(import, key);
    if (param_set(&flag, is_on, setting->value, error))
        return true;
    g_prefix_error(error, "%s: ", key);
    return locate_in(error, place_of(import, setting));
}

/* Where 0 means never, or no limit, the most that ibfab has stands in. */

static uint64_t window_of(uint64_t smps)
{
    return smps ? MIN(smps, VL15_BUFFER_PACKETS) : VL15_BUFFER_PACKETS;
}

static uint64_t sweep_seconds(uint64_t seconds)
{
    enum { LONGEST = 1000 * 3600 };
    return seconds ? MIN(seconds, LONGEST) : LONGEST;
}

static uint64_t lifetime_ns(uint64_t code)
{
    return code < HOQ_LIFE_OFF ? hoq_lifetime(code) / SIM_NS : 0;
}

static uint64_t data_vls(uint64_t code)
{
    return vls_of_code(code);
}

static const struct {
    const char *theirs, *ours;
    uint32_t least, most;
    const char *unit;
    uint64_t (*convert)(uint64_t number);
} numbers[] = {
    {"lmc", "lmc", 0, 7, "", NULL},
    {"max_op_vls", "max_vls", 1, 5, "", data_vls},
    {"sm_priority", "priority", 0, 15, "", NULL},
    {"sweep_interval", "sweep_interval", 0, UINT32_MAX, "s", sweep_seconds},
    {"sminfo_polling_timeout", "poll_interval", 0, UINT32_MAX, "ms", NULL},
    {"polling_retry_number", "poll_retries", 0, UINT32_MAX, "", NULL},
    {"max_wire_smps", "outstanding", 0, UINT32_MAX, "", window_of},
    {"transaction_timeout", "timeout", 0, UINT32_MAX, "ms", NULL},
    {"transaction_retries", "retries", 0, UINT32_MAX, "", NULL},
    {"head_of_queue_lifetime", "hoq_lifetime", 0, 31, "ns", lifetime_ns},
    {"leaf_head_of_queue_lifetime", "leaf_hoq_lifetime", 0, 31, "ns", lifetime_ns},
    {"vl_stall_count", "vl_stall_count", 0, 7, "", NULL},
    {"leaf_vl_stall_count", "leaf_vl_stall_count", 0, 7, "", NULL},
};

static bool import_numbers(const Import *import, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        const OpensmSetting *setting = take(import, numbers[i].theirs);
        uint64_t number;
        if (!read_number(import, setting, numbers[i].least, numbers[i].most, &number, error))
            return false;
        uint64_t ours = numbers[i].convert ? numbers[i].convert(number) : number;
        if (numbers[i].convert == window_of && ours != number)
            warn_in(import->loader, place_of(import, setting),
                    "max_wire_smps is taken as %d, which is what a VL15 buffer holds",
                    VL15_BUFFER_PACKETS);
        g_autofree char *text = g_strdup_printf("%" G_GUINT64_FORMAT "%s", ours, numbers[i].unit);
        put_key(import, setting, numbers[i].ours, text);
    }
    return true;
}

/* ibfab never falls back to an engine that is not listed, so `no_fallback` says nothing new. */
static bool import_routing(const Import *import, GError **error)
{
    const OpensmSetting *setting = take(import, "routing_engine");
    const OpensmSetting *tables = take(import, "lfts_file");
    if (opensm_is_default(setting) || doc_find(import->section, "routing") ||
        doc_find(import->section, "lfts"))
        return true;
    g_auto(GStrv) words = g_strsplit_set(setting->value, ", \t", -1);
    g_autoptr(GString) engines = g_string_new(NULL);
    for (char **word = words; *word; word++)
        if (**word && g_ascii_strcasecmp(*word, "no_fallback") != 0)
            g_string_append_printf(engines, "%s%s", engines->len ? "," : "", *word);
    if (g_ascii_strncasecmp(engines->str, "file", strlen("file")) != 0)
        put_key(import, setting, "routing", engines->len ? engines->str : routing_engine_names[0]);
    else if (opensm_is_default(tables))
        return fail_in(error, place_of(import, setting), "the engine 'file' needs 'lfts_file'");
    else
        put_key(import, tables, "lfts", tables->value);
    return true;
}

/* OpenSM's default path is one on the manager's host, and says nothing of this fabric. */
static bool import_partitioning(const Import *import, GError **error)
{
    const OpensmSetting *file = take(import, "partition_config_file");
    if (!opensm_is_default(file) && g_ascii_strcasecmp(file->value, OPENSM_UNSET) != 0)
        put_key(import, file, "partition_file", file->value);
    bool is_off;
    if (!read_switch(import, "no_partition_enforcement", &is_off, error))
        return false;
    const OpensmSetting *enforcement = take(import, "part_enforce");
    put_key(import, enforcement, "enforcement", is_off ? "off" : enforcement->value);
    return true;
}

/* What OpenSM sets once QoS is on, in the order of qos_params. */
static const char *const qos_defaults[] = {
    "0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,7",
    "0:4",
    "1:4,2:4,3:4,4:4,5:4,6:4,7:4,8:4,9:4,10:4,11:4,12:4,13:4,14:4",
    "0",
};

/* The key for this type of port if it is set, else the one for all ports. */
static const OpensmSetting *qos_setting(const Import *import, const char *type, const char *name)
{
    g_autofree char *own_key = g_strconcat("qos_", type, "_", name, NULL);
    g_autofree char *common_key = g_strconcat("qos_", name, NULL);
    const OpensmSetting *own = take(import, own_key), *common = take(import, common_key);
    return opensm_is_default(own) ? common : own;
}

/* VLs that a link lacks fold onto those that it has, as in OpenSM, so all 15 may be named. */
static bool import_tables(const Import *import, const char *type, QosTables *tables,
                          const OpensmSetting **first_set, GError **error)
{
    QosConfig config = {0};
    const char *key = NULL;
    bool is_sound = true;
    for (size_t i = 0; is_sound && i < qos_params.count; i++) {
        const OpensmSetting *setting = qos_setting(import, type, key = qos_params.params[i].name);
        bool is_set = !opensm_is_default(setting);
        if (is_set && (!*first_set || setting->line < (*first_set)->line))
            *first_set = setting;
        is_sound = param_set(&qos_params.params[i], &config,
                             is_set ? setting->value : qos_defaults[i], error);
    }
    is_sound = is_sound && qos_tables_parse(&config, MAX_DATA_VLS, tables, &key, error);
    params_clear(&qos_params, &config);
    return is_sound || locate_in(error, place_of(import, qos_setting(import, type, key)));
}

static bool import_qos(const Import *import, GError **error)
{
    FileQos qos;
    const OpensmSetting *first_set = NULL;
    bool is_on;
    if (!read_switch(import, "qos", &is_on, error) ||
        !import_tables(import, "ca", &qos.adapters, &first_set, error) ||
        !import_tables(import, "swe", &qos.switches, &first_set, error))
        return false;
    if (first_set && !is_on)
        warn_in(import->loader, place_of(import, first_set),
                "the QoS keys are applied, but OpenSM would need 'qos TRUE' or --qos for them");
    if (first_set || is_on)
        import->loader->scenario->file_qos = g_memdup2(&qos, sizeof qos);
    return true;
}

static int compare_lines(const void *a, const void *b)
{
    return (*(const OpensmSetting *const *)a)->line - (*(const OpensmSetting *const *)b)->line;
}

static void warn_of_the_rest(const Import *import)
{
    GPtrArray *settings = import->file->settings;
    g_ptr_array_sort(settings, compare_lines);
    for (unsigned i = 0; i < settings->len; i++) {
        const OpensmSetting *setting = settings->pdata[i];
        bool is_vl_limit = g_pattern_match_simple("qos_*max_vls", setting->key);
        if (setting->is_taken || opensm_is_default(setting) ||
            (is_vl_limit && g_str_equal(setting->value, "15")))
            continue;
        warn_in(import->loader, place_of(import, setting),
                is_vl_limit ? "'%s' has no effect, as in OpenSM; 'max_op_vls' limits the VLs"
                            : "ibfab does not model '%s', so it has no effect",
                setting->key);
    }
}

bool load_opensm_file(const Loader *loader, GError **error)
{
    DocNode *section = doc_find(loader->root, "sm");
    const DocNode *name = doc_find(section, "config");
    if (!name || name->kind != DOC_TEXT)
        return true;
    const char *path = input_path(loader, name);
    g_autoptr(OpensmFile) file = opensm_file_read(path, loader->warnings, error);
    if (!file)
        return locate_in(error, name->place);
    Import import = {loader, file, path, section};
    if (!import_numbers(&import, error) || !import_routing(&import, error) ||
        !import_partitioning(&import, error) || !import_qos(&import, error))
        return false;
    warn_of_the_rest(&import);
    return true;
}
