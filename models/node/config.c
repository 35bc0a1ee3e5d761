#include "models/node/config.h"

static const char *const input_names[] = {"voq", "fifo", NULL};
static const char *const service_names[] = {"oldest", "round-robin", NULL};
static const char *const profile_names[] = {"ideal", NULL};

static const Param for_switches[] = {
    {"latency", PARAM_TIME, offsetof(SwitchConfig, latency), "100ns", "0ns", "1ms",
     .help = "From a packet's first byte in to its first byte out, when nothing is in its way."},
    {"inputs", PARAM_CHOICE, offsetof(SwitchConfig, inputs), "voq", .choices = input_names,
     .help = "Virtual output queues, or one line for each input VL, which blocks at its head."},
    {"service", PARAM_CHOICE, offsetof(SwitchConfig, service), "oldest", .choices = service_names,
     .help = "Which input an output VL serves next: the one whose packet has waited longest, or "
             "each in turn."},
};

static const Param for_hosts[] = {
    {"profile", PARAM_CHOICE, offsetof(HostConfig, profile), "ideal", .choices = profile_names,
     .help = "An ideal host adds no delay and has no bus limit."},
};

const ParamGroup switch_params = {for_switches, G_N_ELEMENTS(for_switches)};
const ParamGroup host_params = {for_hosts, G_N_ELEMENTS(for_hosts)};
