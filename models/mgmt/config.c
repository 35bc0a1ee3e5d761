#include "models/mgmt/config.h"

static const char *const transport_names[] = {"in-band", "instant", NULL};
static const char *const enforcement_names[] = {"off", "in", "out", "both", NULL};

static const Param sm_rows[] = {
    {"config", PARAM_TEXT, offsetof(SmConfig, opensm_file),
     .help = "An opensm.conf. Keys in the scenario win over it."},
    {"routing", PARAM_LIST, offsetof(SmConfig, routing), "minhop",
     .help = "The routing engine, or several to try in order, such as `ftree,updn`."},
    {"lfts", PARAM_TEXT, offsetof(SmConfig, lfts),
     .help = "A file of forwarding tables, as `dump_fts` prints them, to load instead."},
    {"lmc", PARAM_COUNT, offsetof(SmConfig, lmc), "0", "0", "7",
     .help = "Each adapter port gets 2 to this power LIDs, and as many paths lead to it."},
    {"node", PARAM_TEXT, offsetof(SmConfig, node),
     .help = "The host or switch where the manager runs, or `none`; by default the first host."},
    {"transport", PARAM_CHOICE, offsetof(SmConfig, transport), "in-band",
     .choices = transport_names, .help = "Whether SMPs cross the links on VL15 or arrive at once."},
    {"outstanding", PARAM_COUNT, offsetof(SmConfig, outstanding), "4", "1", "8",
     .help = "SMPs that may await an answer, at most what a VL15 buffer holds."},
    {"timeout", PARAM_TIME, offsetof(SmConfig, timeout), "200ms", "1us", "60s",
     .help = "How long a MAD's answer may take."},
    {"retries", PARAM_COUNT, offsetof(SmConfig, retries), "3", "0", "100",
     .help = "Times that a MAD with no answer is sent again."},
    {"sweep_interval", PARAM_TIME, offsetof(SmConfig, sweep_interval), "10s", "1ms", "1000h",
     .help = "From the end of one sweep to the master's next light sweep."},
    {"poll_interval", PARAM_TIME, offsetof(SmConfig, poll_interval), "10s", "1ms", "1000h",
     .help = "How often a standby manager polls the master."},
    {"poll_retries", PARAM_COUNT, offsetof(SmConfig, poll_retries), "4", "0", "100",
     .help = "Further polls that must fail, after a first, before a standby takes over."},
    {"priority", PARAM_COUNT, offsetof(SmConfig, priority), "0", "0", "15",
     .help = "Priority of each manager that states none."},
    {"max_vls", PARAM_COUNT, offsetof(SmConfig, max_vls), "15", "1", "15",
     .help = "Most data VLs to use on a link. Maps and tables that name more fold onto these."},
    {"partition_file", PARAM_TEXT, offsetof(SmConfig, partition_file),
     .help = "A partitions.conf, to which `partitions` adds."},
    {"enforcement", PARAM_CHOICE, offsetof(SmConfig, enforcement), "both",
     .choices = enforcement_names,
     .help = "With partitions, which packets a switch checks at a port that faces an adapter."},
    {"hoq_lifetime", PARAM_TIME, offsetof(SmConfig, hoq_lifetime), "0s", "0s", "2.147483648s",
     .help = "A switch drops a packet that has waited this long at the head of a queue; 0 for "
             "never. Rounded up to 4.096 us times a power of 2."},
    {"leaf_hoq_lifetime", PARAM_TIME, offsetof(SmConfig, leaf_hoq_lifetime), NULL, "0s",
     "2.147483648s", .help = "The same at ports that face adapters; by default `hoq_lifetime`."},
    {"vl_stall_count", PARAM_COUNT, offsetof(SmConfig, vl_stall_count), "7", "0", "7",
     .help =
         "After this many such drops in a row a VL drops everything for 8 lifetimes; 0 for never."},
    {"leaf_vl_stall_count", PARAM_COUNT, offsetof(SmConfig, leaf_vl_stall_count), NULL, "0", "7",
     .help = "The same at ports that face adapters; by default `vl_stall_count`."},
};

static const Param manager_rows[] = {
    {"node", PARAM_TEXT, offsetof(ManagerConfig, node),
     .help = "The host or switch where it runs. Required."},
    {"priority", PARAM_COUNT, offsetof(ManagerConfig, priority), NULL, "0", "15",
     .help = "The highest becomes the master; among equals, the one with the lowest port GUID. By "
             "default `sm.priority`."},
    {"running", PARAM_FLAG, offsetof(ManagerConfig, running), "true",
     .help = "Whether it runs from the start; if not, it waits for a `start_sm` event."},
};

static const Param subnet_rows[] = {
    {"node", PARAM_TEXT, offsetof(SubnetConfig, node),
     .help =
         "Any host, switch or port in the subnet, to say which is meant; by default `manager`."},
    {"name", PARAM_TEXT, offsetof(SubnetConfig, name),
     .help = "Its name in the results; by default `subnet0`, `subnet1` and so on."},
    {"prefix", PARAM_TEXT, offsetof(SubnetConfig, prefix),
     .help = "The upper half of its GIDs; by default `fec0:0:0:1::`, `fec0:0:0:2::` and so on."},
    {"manager", PARAM_TEXT, offsetof(SubnetConfig, manager),
     .help = "Where its manager runs, or `none`; by default its first host."},
};

static const Param router_rows[] = {
    {"latency", PARAM_TIME, offsetof(RouterConfig, latency), "200ns", "0s", "1ms",
     .help = "From a packet's last byte in to its first byte out, if the output is free."},
    {"hop_limit", PARAM_COUNT, offsetof(RouterConfig, hop_limit), "64", "0", "255",
     .help = "The HopLmt that hosts send. A packet crosses at most one router fewer than this."},
    {"raise_sl", PARAM_FLAG, offsetof(RouterConfig, raise_sl),
     .help = "Move a packet up one SL at each router, against credit loops. By default, if routers "
             "form a ring and the scenario gives no `qos` and no `sl`."},
};

const ParamGroup subnet_params = {subnet_rows, G_N_ELEMENTS(subnet_rows)};
const ParamGroup router_params = {router_rows, G_N_ELEMENTS(router_rows)};
const ParamGroup sm_params = {sm_rows, G_N_ELEMENTS(sm_rows)};
const ParamGroup manager_params = {manager_rows, G_N_ELEMENTS(manager_rows)};
