#include "models/mgmt/opensm_file.h"

#include <string.h>

#include "models/topology/source.h"
#include "sim/error.h"
#include "sim/params.h"
#include "sim/text_file.h"

enum { MOST_SUGGESTIONS = 20 };

/* Every key of OpenSM 3.3.23, by its default. */
static const struct {
    const char *value, *keys;
} defaults[] = {
    {"FALSE",
     "lmc_esp0 no_partition_enforcement allow_both_pkeys reassign_lids force_heavy_sweep "
     "port_profile_switch_nodes avoid_throttled_links connect_roots use_ucast_cache "
     "quasi_ftree_indexing do_mesh_analysis nue_include_switches port_shifting "
     "guid_routing_order_no_scatter sa_db_dump ignore_other_sm honor_guid2lid_file "
     "single_thread daemon sm_inactive babbling_port_policy drop_event_subscriptions "
     "use_original_extended_sa_rates_only use_optimized_slvl perfmgr perfmgr_ignore_cas "
     "perfmgr_xmit_wait_log force_log_flush enable_quirks no_clients_rereg disable_multicast "
     "qos suppress_sl2vl_mad_status_errors congestion_control consolidate_ipv6_snm_req"},
    {"(null)",
     "port_prof_ignore_file hop_weights_file port_search_ordering_file routing_engine "
     "lid_matrix_dump_file lfts_file root_guid_file cn_guid_file io_guid_file ids_guid_file "
     "guid_routing_order_file sa_db_file event_db_dump_file event_plugin_name "
     "event_plugin_options node_name_map_name qos_vlarb_high qos_vlarb_low qos_sl2vl "
     "qos_ca_vlarb_high qos_ca_vlarb_low qos_ca_sl2vl qos_sw0_vlarb_high qos_sw0_vlarb_low "
     "qos_sw0_sl2vl qos_swe_vlarb_high qos_swe_vlarb_low qos_swe_sl2vl qos_rtr_vlarb_high "
     "qos_rtr_vlarb_low qos_rtr_sl2vl cc_cct log_prefix"},
    {"0", "guid m_key m_key_lease_period m_key_protection_level lmc sm_sl sm_assigned_guid "
          "max_reverse_hops lash_start_vl scatter_ports sm_priority log_max_size qos_max_vls "
          "qos_ca_max_vls qos_sw0_max_vls qos_swe_max_vls qos_rtr_max_vls cc_key "
          "cc_sw_cong_setting_control_map cc_sw_cong_setting_victim_mask "
          "cc_sw_cong_setting_credit_mask cc_sw_cong_setting_threshold "
          "cc_sw_cong_setting_packet_size cc_sw_cong_setting_credit_starvation_threshold "
          "cc_sw_cong_setting_marking_rate cc_ca_cong_setting_port_control "
          "cc_ca_cong_setting_control_map"},
    {"TRUE", "m_key_lookup use_mfttop keep_pkey_indexes sweep_on_trap "
             "ipoib_mcgroup_creation_validation mcgroup_join_validation fsync_high_avail_files "
             "perfmgr_redir perfmgr_rm_nodes perfmgr_log_errors perfmgr_query_cpi accum_log_file "
             "exit_on_fatal"},
    {"-1", "qos_high_limit qos_ca_high_limit qos_sw0_high_limit qos_swe_high_limit "
           "qos_rtr_high_limit"},
    {"1", "sm_key sa_key fdr10 nue_max_num_vls"},
    {"0 0", "cc_ca_cong_setting_ccti_timer cc_ca_cong_setting_ccti_increase "
            "cc_ca_cong_setting_trigger_threshold cc_ca_cong_setting_ccti_min"},
    {"10000", "sminfo_polling_timeout max_msg_fifo_timeout console_port"},
    {"4", "polling_retry_number max_wire_smps max_wire_smps2"},
    {"500", "long_transaction_timeout perfmgr_max_outstanding_queries cc_max_outstanding_mads"},
    {"0x12", "packet_life_time head_of_queue_lifetime"},
    {"0x07", "vl_stall_count leaf_vl_stall_count"},
    {"0x08", "local_phy_errors_threshold overrun_errors_threshold"},
    {"0xfe80000000000000", "subnet_prefix"},
    {"0x10", "leaf_head_of_queue_lifetime"},
    {"5", "max_op_vls"},
    {"15", "force_link_speed"},
    {"31", "force_link_speed_ext"},
    {"255", "force_link_width"},
    {"18", "subnet_timeout"},
    {"/etc/opensm/partitions.conf", "partition_config_file"},
    {"both", "part_enforce"},
    {"10", "sweep_interval"},
    {"/etc/opensm/torus-2QoS.conf", "torus_config"},
    {"600000", "max_smps_timeout"},
    {"200", "transaction_timeout"},
    {"3", "transaction_retries"},
    {"180", "perfmgr_sweep_time_s"},
    {"65535", "perfmgr_xmit_wait_threshold"},
    {"0x03", "log_flags"},
    {"/var/log/opensm.log", "log_file"},
    {"/etc/opensm/per-module-logging.conf", "per_module_logging_file"},
    {"/var/log/", "dump_files_dir"},
    {"off", "console"},
    {"/etc/opensm/qos-policy.conf", "qos_policy_file"},
    {"0:0", "cc_sw_cong_setting_credit_starvation_return_delay"},
    {"/etc/opensm/prefix-routes.conf", "prefix_routes_file"},
};

static void setting_free(void *data)
{
    OpensmSetting *setting = data;
    g_free(setting->key);
    g_free(setting->value);
    g_free(setting);
}

static OpensmFile *file_of_defaults(void)
{
    OpensmFile *file = g_new(OpensmFile, 1);
    *file = (OpensmFile){g_ptr_array_new_with_free_func(setting_free),
                         g_hash_table_new(g_str_hash, g_str_equal)};
    for (size_t i = 0; i < G_N_ELEMENTS(defaults); i++) {
        g_auto(GStrv) keys = g_strsplit(defaults[i].keys, " ", -1);
        for (char **key = keys; *key; key++) {
            OpensmSetting *setting = g_new(OpensmSetting, 1);
            *setting = (OpensmSetting){g_strdup(*key), g_strdup(defaults[i].value),
                                       .fallback = defaults[i].value};
            g_ptr_array_add(file->settings, setting);
            g_hash_table_insert(file->by_key, setting->key, setting);
        }
    }
    return file;
}

void opensm_file_free(OpensmFile *file)
{
    g_hash_table_unref(file->by_key);
    g_ptr_array_unref(file->settings);
    g_free(file);
}

bool opensm_is_default(const OpensmSetting *setting)
{
    uint64_t value, fallback;
    if (parse_c_number(setting->value, &value) && parse_c_number(setting->fallback, &fallback))
        return value == fallback;
    return g_ascii_strcasecmp(setting->value, setting->fallback) == 0;
}

/* Vendors' builds have many more keys, so those that resemble none of ours share one warning. */
typedef struct {
    Source source;
    OpensmFile *file;
    unsigned known, unknown, unwarned;
    int first_unwarned_line;
    char *first_unwarned;
} Reader;

static void note_unknown_key(Reader *reader, int line, const char *key)
{
    g_autofree const char **keys = NULL;
    if (++reader->unknown <= MOST_SUGGESTIONS) {
        keys = g_new0(const char *, reader->file->settings->len + 1);
        for (unsigned i = 0; i < reader->file->settings->len; i++)
            keys[i] = ((const OpensmSetting *)reader->file->settings->pdata[i])->key;
    }
    g_autofree char *hint = keys ? suggest(key, keys) : NULL;
    if (hint && *hint) {
        source_warn(&reader->source, line, "ignored the unknown key '%s'%s", key, hint);
    } else if (reader->unwarned++ == 0) {
        reader->first_unwarned_line = line;
        reader->first_unwarned = g_utf8_substring(key, 0, MIN(g_utf8_strlen(key, -1), 50));
    }
}

/* `key value`; the manual also writes `key=value`. A value may stand in quotes. */
static bool read_line(Reader *reader, int line, const char *text, GError **error)
{
    size_t length = strcspn(text, " \t=:");
    g_autofree char *key = g_strdelimit(g_ascii_strdown(text, (gssize)length), "-", '_');
    OpensmSetting *setting = g_hash_table_lookup(reader->file->by_key, key);
    if (!setting) {
        note_unknown_key(reader, line, key);
        return true;
    }
    const char *value = text + length + strspn(text + length, " \t=:");
    length = strlen(value);
    bool is_quoted = length > 1 && strchr("\"'", *value) && value[length - 1] == *value;
    if (length == 0)
        return fail_at(error, reader->source.file, line, "'%s' has no value", key);
    g_free(setting->value);
    setting->value = is_quoted ? g_strndup(value + 1, length - 2) : g_strdup(value);
    setting->line = line;
    reader->known++;
    return true;
}

static bool read_lines(Reader *reader, GStrv lines, GError **error)
{
    for (int i = 0; lines[i]; i++)
        if (*lines[i] && !read_line(reader, i + 1, lines[i], error))
            return false;
    if (reader->unwarned && !reader->known)
        return fail_at(error, reader->source.file, reader->first_unwarned_line,
                       "no key of OpenSM's here; expected lines such as 'routing_engine ftree'");
    if (!reader->known && !reader->unknown)
        source_warn(&reader->source, 1, "the file sets no key, so OpenSM's defaults hold");
    g_autofree char *more = g_strdup_printf(", and %u more", reader->unwarned - 1);
    if (reader->unwarned)
        source_warn(&reader->source, reader->first_unwarned_line, "ignored the unknown key '%s'%s",
                    reader->first_unwarned, reader->unwarned > 1 ? more : "");
    return true;
}

OpensmFile *opensm_file_read(const char *path, GPtrArray *warnings, GError **error)
{
    g_auto(GStrv) lines = config_file_lines(path, error);
    g_autoptr(OpensmFile) file = file_of_defaults();
    Reader reader = {{.file = path, .warnings = warnings}, .file = file};
    bool is_read = lines && read_lines(&reader, lines, error);
    g_free(reader.first_unwarned);
    return is_read ? g_steal_pointer(&file) : NULL;
}
