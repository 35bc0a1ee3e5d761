#include "models/mgmt/partition_file.h"

#include <string.h>

#include "models/link/guard.h"
#include "models/topology/source.h"
#include "sim/error.h"
#include "sim/text_file.h"

enum { MOST_ABSENT_PORTS_NAMED = 5 };

typedef enum { MTU, RATE, SL, QKEY, TCLASS, FLOW_LABEL, SCOPE, DEFMEMBER, IPOIB, INDX0 } Flag;

static const char *const flag_names[] = {"mtu",    "rate",      "sl",    "Q_Key",
                                         "TClass", "FlowLabel", "scope", "defmember",
                                         "ipoib",  "indx0",     NULL};

static const struct {
    uint32_t least, most;
} flag_ranges[] = {
    [MTU] = {1, MAX_MTU_CODE}, [RATE] = {LEAST_RATE_CODE, MOST_RATE_CODE},
    [SL] = {0, SL_COUNT - 1},  [QKEY] = {0, UINT32_MAX},
    [TCLASS] = {0, UINT8_MAX}, [FLOW_LABEL] = {0, 0xFFFFF},
    [SCOPE] = {1, 15},
};

typedef struct {
    uint32_t values[SCOPE + 1];
    uint16_t scopes; /* a mask: each makes a group of its own */
    Membership members;
    bool ipoib, comes_first;
} Flags;

typedef struct {
    Source source;
    int line;
    GHashTable *ports, *adapters; /* the GUIDs that the fabric has */
    unsigned absent_ports;
    Partitions *partitions;
    GArray *groups;
    unsigned definitions;

    /* The definition that is open */
    Partition *partition;
    Flags flags;
} Reader;

/* Cuts `text` at the first `mark`, and returns what follows, or NULL. Both lose outer blanks. */
static char *cut_at(char *text, char mark)
{
    char *rest = strchr(text, mark);
    if (rest)
        *rest++ = '\0';
    g_strstrip(text);
    return rest ? g_strstrip(rest) : NULL;
}

/* OpenSM takes any start of these words. `both` is full unless it is told to allow both keys. */
static Membership read_membership(const Reader *reader, const char *text)
{
    static const char *const words[] = {"limited", "full", "both", NULL};
    for (int i = 0; words[i]; i++)
        if (*text && g_ascii_strncasecmp(text, words[i], strlen(text)) == 0)
            return i ? FULL_MEMBER : LIMITED_MEMBER;
    g_autofree char *hint = suggest(text, words);
    source_warn(&reader->source, reader->line, "unknown membership '%s' is taken as limited%s",
                text, hint);
    return LIMITED_MEMBER;
}

static bool read_flag_number(Flag flag, const char *text, Flags *flags, GError **error)
{
    uint64_t value;
    if (!parse_c_number(text, &value) || value < flag_ranges[flag].least ||
        value > flag_ranges[flag].most)
        return fail(error, "%s takes a %s from %u to %u, not '%s'", flag_names[flag],
                    flag <= RATE ? "code" : "number", flag_ranges[flag].least,
                    flag_ranges[flag].most, text);
    flags->values[flag] = value;
    flags->scopes |= flag == SCOPE ? 1U << value : 0;
    return true;
}

static bool read_flag(const Reader *reader, char *name, Flags *flags, GError **error)
{
    const char *value = cut_at(name, '=');
    int flag;
    if (!find_word(name, flag_names, "flag", &flag, NULL)) {
        g_autofree char *hint = suggest(name, flag_names);
        if (*name)
            source_warn(&reader->source, reader->line, "ignored the unknown flag '%s'%s", name,
                        hint);
        return true;
    }
    if (flag <= SCOPE)
        return read_flag_number(flag, value ? value : "", flags, error);
    if (flag == DEFMEMBER)
        flags->members = read_membership(reader, value ? value : "");
    flags->ipoib |= flag == IPOIB;
    flags->comes_first |= flag == INDX0;
    return true;
}

static bool read_flags(const Reader *reader, const char *text, Flags *flags, GError **error)
{
    g_auto(GStrv) items = g_strsplit_set(text ? text : "", ",", -1);
    for (char **item = items; *item; item++)
        if (!read_flag(reader, *item, flags, error))
            return false;
    return true;
}

/* Where an MGID comes twice, the first definition stands. */
static bool add_groups(const Reader *reader, Gid mgid, const Flags *flags, GError **error)
{
    const uint32_t *values = flags->values;
    Group group = {
        .mgid = mgid,
        .pkey = reader->partition->number | PKEY_FULL_MEMBER,
        .mtu_code = values[MTU],
        .rate_code = values[RATE],
        .sl = values[SL],
        .qkey = values[QKEY] || !mgid_is_for_ip(mgid) ? values[QKEY] : IPOIB_QKEY,
        .traffic_class = values[TCLASS],
        .flow_label = values[FLOW_LABEL],
    };
    if (mgid_is_for_ip(mgid))
        group.mgid = mgid_with_pkey(mgid, group.pkey);
    for (unsigned scopes = flags->scopes ? flags->scopes : 1U << LINK_LOCAL_SCOPE; scopes;
         scopes &= scopes - 1) {
        group.mgid = mgid_with_scope(group.mgid, __builtin_ctz(scopes));
        if (!groups_find(reader->groups, group.mgid) && !groups_add(reader->groups, group, error))
            return false;
    }
    return true;
}

/* `text` follows `mgid=`. */
static bool read_group(const Reader *reader, char *text, GError **error)
{
    Flags flags = reader->flags;
    Gid mgid;
    if (!read_flags(reader, cut_at(text, ','), &flags, error) || !mgid_parse(text, &mgid, error))
        return false;
    if (!mgid_is_for_ip(mgid))
        return add_groups(reader, mgid, &flags, error);
    if (mgid_pkey(mgid) && !pkeys_name_one_partition(mgid_pkey(mgid), reader->partition->number))
        return fail(error, "the IP group %s holds the P_Key 0x%04x, but its partition is 0x%04x",
                    text, mgid_pkey(mgid), reader->partition->number);
    if (flags.values[MTU] != reader->flags.values[MTU] ||
        flags.values[RATE] != reader->flags.values[RATE])
        return fail(error, "the IP group %s must have the mtu and rate of its partition", text);
    return add_groups(reader, mgid, &flags, error);
}

static void check_presence(Reader *reader, uint64_t guid)
{
    if (g_hash_table_contains(reader->ports, &guid) ||
        ++reader->absent_ports > MOST_ABSENT_PORTS_NAMED)
        return;
    source_warn(&reader->source, reader->line,
                "the fabric has no port 0x%016" G_GINT64_MODIFIER "x%s", guid,
                g_hash_table_contains(reader->adapters, &guid)
                    ? "; that is an adapter's node GUID, and its ports have their own"
                    : "");
}

static bool read_member(Reader *reader, char *name, GError **error)
{
    static const char *const keywords[] = {"NONE", "ALL_CAS", "ALL_SWITCHES", "ALL_ROUTERS", "ALL",
                                           "SELF", NULL};
    const char *kind = cut_at(name, '=');
    if (kind && strpbrk(kind, " \t="))
        return fail(error, "a comma is missing in '%s=%s'", name, kind);
    Membership membership = kind ? read_membership(reader, kind) : reader->flags.members;
    int ports;
    uint64_t guid;
    if (find_word(name, keywords, "keyword", &ports, NULL)) {
        if (ports)
            partition_add_class(reader->partition, ports, membership);
    } else if (parse_c_number(name, &guid) && guid) {
        check_presence(reader, guid);
        partition_add_port(reader->partition, guid, membership);
    } else if (*name || kind) {
        g_autofree char *hint = suggest(name, keywords);
        return fail(error,
                    "'%s' is neither a port GUID, such as 0x0002c90300001234, nor a keyword%s",
                    name, hint);
    }
    return true;
}

/* A group takes the rest of its line. The manual also has `: defmember=limited :` in an example. */
static bool read_properties(Reader *reader, char *text, GError **error)
{
    while (text) {
        const char *ahead = text;
        if (scan_word(&ahead, "mgid") && scan_text(&ahead, "="))
            return read_group(reader, text + (ahead - text), error);
        bool is_flag = scan_word(&ahead, flag_names[DEFMEMBER]);
        char *item = strsep(&text, is_flag ? ":," : ",");
        if (strchr(item, ':'))
            return fail(error, "the definition of '%s' needs a ';' before another begins",
                        reader->partition->name);
        if (!(is_flag ? read_flag(reader, item, &reader->flags, error)
                      : read_member(reader, item, error)))
            return false;
    }
    return true;
}

/* From `name=pkey`, or either alone. */
static Partition *define_partition(const Reader *reader, char *text, GError **error)
{
    const char *key = cut_at(text, '='), *name = text;
    if (!key && g_ascii_isdigit(*text)) {
        key = text;
        name = "";
    }
    uint64_t pkey = 0;
    if (key &&
        !(parse_c_number(key, &pkey) ? pkey_check(pkey, error)
                                     : fail(error, "'%s' is not a P_Key, such as 0x8001", key)))
        return NULL;
    Partition *partition = partitions_define(reader->partitions, name, pkey, error);
    if (partition && *name && g_ascii_strcasecmp(name, partition->name) != 0)
        source_warn(&reader->source, reader->line,
                    "'%s' has the P_Key of '%s', so the two are one partition", name,
                    partition->name);
    return partition;
}

static bool open_definition(Reader *reader, char *name, GError **error)
{
    reader->flags = (Flags){
        .values = {[MTU] = DEFAULT_GROUP_MTU_CODE, [RATE] = DEFAULT_GROUP_RATE_CODE},
        .members = LIMITED_MEMBER,
    };
    if (!read_flags(reader, cut_at(name, ','), &reader->flags, error))
        return false;
    reader->partition = define_partition(reader, name, error);
    if (!reader->partition)
        return false;
    reader->definitions++;
    reader->partition->comes_first |= reader->flags.comes_first;
    return !reader->flags.ipoib || add_groups(reader, IPOIB_BROADCAST_MGID, &reader->flags, error);
}

/* The part of a line up to a `;`. */
static bool read_piece(Reader *reader, char *text, GError **error)
{
    if (reader->partition)
        return read_properties(reader, text, error);
    if (!*g_strstrip(text))
        return true;
    char *properties = cut_at(text, ':');
    if (properties)
        return open_definition(reader, text, error) && read_properties(reader, properties, error);
    if (reader->definitions || strchr(text, '='))
        return fail(error, "expected a definition, such as 'storage=0x0010 : ALL=full ;'");
    source_warn(&reader->source, reader->line, "ignored a line that defines no partition");
    return true;
}

static bool read_lines(Reader *reader, GStrv lines, GError **error)
{
    for (int i = 0; lines[i]; i++) {
        for (char *rest = *lines[i] ? lines[i] : NULL; rest;) {
            reader->line = i + 1;
            if (!read_piece(reader, strsep(&rest, ";"), error))
                return locate_error(error, reader->source.file, reader->line);
            if (rest)
                reader->partition = NULL;
        }
    }
    if (reader->line && !reader->definitions)
        return fail_at(error, reader->source.file, reader->line, "no partition is defined here");
    if (!reader->definitions)
        source_warn(
            &reader->source, 1,
            "no partition is defined, so hosts are only limited members of the default one");
    if (reader->partition)
        source_warn(&reader->source, reader->line,
                    "the file ends before the ';' of '%s', and may be cut short",
                    reader->partition->name);
    if (reader->absent_ports > MOST_ABSENT_PORTS_NAMED)
        source_warn(&reader->source, reader->line, "%u more members are not in the fabric",
                    reader->absent_ports - MOST_ABSENT_PORTS_NAMED);
    return true;
}

bool partition_file_read(const char *path, const Topology *topology, Partitions *partitions,
                         GArray *groups, GPtrArray *warnings, GError **error)
{
    g_auto(GStrv) lines = config_file_lines(path, error);
    g_autoptr(GHashTable) ports = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GHashTable) adapters = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (TopoNode *node = topology->nodes; node < topology->nodes + topology->node_count; node++) {
        g_hash_table_add(adapters, &node->guid);
        for (unsigned number = 0; number <= node->port_count; number++)
            if (node->kind == NODE_SWITCH ? number == 0 : number > 0)
                g_hash_table_add(ports, &node->ports[number].guid);
    }
    Reader reader = {{.file = path, .warnings = warnings},
                     .ports = ports,
                     .adapters = adapters,
                     .partitions = partitions,
                     .groups = groups};
    return lines && read_lines(&reader, lines, error);
}
