#include "tools/wire/options.h"

#include "sim/error.h"
#include "tools/command.h"

const char *const wire_op_names[] = {"send",     "write", "read", "read-response", "fetch-add",
                                     "cmp-swap", "ack",   "nak",  "flow-control",  "idle",
                                     "skip",     "ts1",   "ts2",  "marker",        NULL};
const char *const wire_transport_names[] = {"rc", "uc", "ud", NULL};
const char *const wire_part_names[] = {"only", "first", "middle", "last", NULL};

#define AT(field) offsetof(WireOptions, field)

static const Param params[] = {
    {"speed", PARAM_CHOICE, AT(speed), "QDR", .choices = speed_names,
     .help = "SDR, DDR or QDR (8b/10b); FDR10, FDR, EDR, HDR or NDR"},
    {"width", PARAM_CHOICE, AT(width), "4x", .choices = width_names,
     .help = "1x, 2x, 4x, 8x or 12x"},
    {"fec", PARAM_CHOICE, AT(fec), "auto", .choices = fec_mode_names,
     .help = "auto, off, fire or rs"},
    {"op", PARAM_CHOICE, AT(op), "send", .choices = wire_op_names, .help = "What to show"},
    {"transport", PARAM_CHOICE, AT(transport), "rc", .choices = wire_transport_names,
     .help = "rc, uc or ud"},
    {"part", PARAM_CHOICE, AT(part), "only", .choices = wire_part_names,
     .help = "Which packet of a message: only, first, middle or last"},
    {"size", PARAM_SIZE, AT(size), "16", .max = "4096",
     .help = "The packet's payload, or what a read asks for"},
    {"immediate", PARAM_COUNT, AT(immediate), .max = "0xFFFFFFFF",
     .help = "Immediate data, or the operand of an atomic"},
    {"sl", PARAM_COUNT, AT(sl), "0", .max = "15", .help = "Service level"},
    {"vl", PARAM_COUNT, AT(vl), "0", .max = "15", .help = "Virtual lane"},
    {"slid", PARAM_COUNT, AT(slid), "1", "1", "0xFFFF", .help = "Source LID"},
    {"dlid", PARAM_COUNT, AT(dlid), "2", "1", "0xFFFF", .help = "Destination LID"},
    {"qp", PARAM_COUNT, AT(qp), "2", .max = "0xFFFFFF", .help = "Destination queue pair"},
    {"psn", PARAM_COUNT, AT(psn), "0", .max = "0xFFFFFF", .help = "Packet sequence number"},
    {"grh", PARAM_FLAG, AT(grh), .help = "Add a global route header"},
    {"fctbs", PARAM_COUNT, AT(fctbs), "0", .max = "4095", .help = "Flow control: blocks sent"},
    {"fccl", PARAM_COUNT, AT(fccl), "1024", .max = "4095", .help = "Flow control: credit limit"},
    {"pcap", PARAM_TEXT, AT(pcap), .help = "Take the packet from the capture F"},
    {"packet", PARAM_COUNT, AT(packet), "1", "1", .help = "Its number in the capture"},
    {"bad", PARAM_FLAG, AT(bad), .help = "End the packet with the bad-packet delimiter"},
    {"flip", PARAM_LIST, AT(flips),
     .help = "Flip a line bit: BIT, LANE:BIT or LANE:ROW:BIT; BIT may be FIRST-LAST"},
    {"skew", PARAM_TEXT, AT(skew), .help = "Delay each lane by so many bits, as in 0,13,5,27"},
    {"all", PARAM_FLAG, AT(all), .help = "Fold nothing away"},
    {"json", PARAM_TEXT, AT(json), .help = "Write everything as JSON to F"},
    {"svg", PARAM_TEXT, AT(svg), .help = "Draw it in F"},
    {"vcd", PARAM_TEXT, AT(vcd), .help = "Write the lanes' waveforms to F"},
};

enum { PARAM_ROWS = G_N_ELEMENTS(params) };

static const ParamGroup group = {params, PARAM_ROWS};

/* The flags that each subject takes, beside those that all take. */
#define COMMON_FLAGS "speed width fec flip skew all json svg vcd "
#define HEADER_FLAGS "op transport sl vl slid dlid qp psn grh bad "
#define CAPTURE_FLAGS "pcap packet bad"

static const char *const flags_by_op[WIRE_MARKER + 1] = {
    [WIRE_SEND] = HEADER_FLAGS "size part immediate",
    [WIRE_WRITE] = HEADER_FLAGS "size part immediate",
    [WIRE_READ] = HEADER_FLAGS "size",
    [WIRE_READ_RESPONSE] = HEADER_FLAGS "size part",
    [WIRE_FETCH_ADD] = HEADER_FLAGS "immediate",
    [WIRE_CMP_SWAP] = HEADER_FLAGS "immediate",
    [WIRE_ACK] = HEADER_FLAGS,
    [WIRE_NAK] = HEADER_FLAGS,
    [WIRE_FLOW_CONTROL] = "op vl fctbs fccl",
    [WIRE_IDLE] = "op",
    [WIRE_SKIP] = "op",
    [WIRE_TS1] = "op",
    [WIRE_TS2] = "op",
    [WIRE_MARKER] = "op",
};

bool blame_flag(GError **error, const char *name)
{
    g_prefix_error(error, "ibfab wire: --%s: ", name);
    return false;
}

bool wire_option_given(const WireOptions *options, const char *name)
{
    return options->given & params_bit(&group, name);
}

static bool refuse_idle_flags(const WireOptions *options, GError **error)
{
    g_autofree char *list =
        g_strconcat(COMMON_FLAGS, options->pcap ? CAPTURE_FLAGS : flags_by_op[options->op], NULL);
    g_auto(GStrv) taken = g_strsplit(list, " ", 0);
    for (const Param *param = params; param < params + PARAM_ROWS; param++) {
        if (!wire_option_given(options, param->name) ||
            g_strv_contains((const char *const *)taken, param->name))
            continue;
        if (options->pcap)
            fail(error, "does not go with --pcap");
        else if (param->offset == AT(packet))
            fail(error, "needs --pcap");
        else
            fail(error, "does not go with --op %s", wire_op_names[options->op]);
        return blame_flag(error, param->name);
    }
    return true;
}

/* What GLib's parser stores for one flag. */
typedef struct {
    gboolean set;
    GStrv values;
    char *help;
} Typed;

static GOptionEntry entry_for(const Param *param, Typed *typed)
{
    static const char *const placeholders[PARAM_LIST + 1] = {[PARAM_CHOICE] = "NAME",
                                                             [PARAM_COUNT] = "N",
                                                             [PARAM_SIZE] = "BYTES",
                                                             [PARAM_TEXT] = "F",
                                                             [PARAM_LIST] = "BIT"};
    bool flag = param->type == PARAM_FLAG;
    typed->help = param->fallback ? g_strdup_printf("%s [%s]", param->help, param->fallback)
                                  : g_strdup(param->help);
    return (GOptionEntry){
        .long_name = param->name,
        .arg = flag ? G_OPTION_ARG_NONE : G_OPTION_ARG_FILENAME_ARRAY,
        .arg_data = flag ? (void *)&typed->set : &typed->values,
        .description = typed->help,
        .arg_description = param->offset == AT(skew) ? "BITS,..." : placeholders[param->type],
    };
}

static bool store(WireOptions *options, const Param *param, const Typed *typed, GError **error)
{
    if (typed->set || typed->values)
        options->given |= params_bit(&group, param->name);
    if (typed->set)
        return param_set(param, options, "true", error);
    for (GStrv value = typed->values; value && *value; value++)
        if (!param_set(param, options, *value, error))
            return blame_flag(error, param->name);
    return true;
}

bool wire_options_parse(WireOptions *options, char ***argv, GError **error)
{
    params_init(&group, options);
    Typed typed[PARAM_ROWS] = {0};
    GOptionEntry entries[PARAM_ROWS + 1] = {0};
    for (size_t i = 0; i < PARAM_ROWS; i++)
        entries[i] = entry_for(&params[i], &typed[i]);
    bool parsed = command_parse(
        argv, NULL,
        "Show a packet lane by lane and symbol by symbol, with its fields, its overhead and what\n"
        "the receiver makes of it. --op takes send, write, read, read-response, fetch-add,\n"
        "cmp-swap, ack, nak or flow-control; or a sequence: idle, skip, ts1, ts2 or marker.",
        entries, error);
    for (size_t i = 0; i < PARAM_ROWS; i++) {
        parsed = parsed && store(options, &params[i], &typed[i], error);
        g_strfreev(typed[i].values);
        g_free(typed[i].help);
    }
    return parsed && refuse_idle_flags(options, error);
}

void wire_options_clear(WireOptions *options)
{
    params_clear(&group, options);
}
