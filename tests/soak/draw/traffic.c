/* The entries of `traffic`: flows and patterns, with each transport and operation. */
#include "tests/soak/draw/draft.h"

#define SIZES "0|1|255|4096|4097|9000|20001"

/* Long after the last event, when every manager has had time to notice. */
#define AFTERMATH "100s"

static void put_pair(Draft *draft, const GPtrArray *hosts)
{
    const char *from = any_of(draft, hosts);
    put("from: %s, to: %s, ", from, other_than(draft, hosts, from));
}

/* Returns whether it is a ping-pong. */
static bool put_pattern(Draft *draft, const GPtrArray *hosts)
{
    unsigned kind = below(draft, 7);
    if (kind == 0) {
        put("pattern: ping-pong, ");
        put_pair(draft, hosts);
    } else if (kind == 1) {
        put_pair(draft, hosts == draft->hosts ? draft->host_ports : hosts);
    } else if (kind == 2 && hosts == draft->hosts) {
        put("pattern: incast, to: %s, ", any_of(draft, hosts));
    } else if (kind == 3 && hosts == draft->hosts) {
        put("pattern: shift, by: %u, ", 1 + below(draft, hosts->len - 1));
    } else {
        put_key(draft, "pattern", "permutation|uniform|all-to-all");
        put_some_of(draft, "hosts", hosts, 2);
    }
    return kind == 0;
}

static void put_scarce_receives(Draft *draft, bool is_reliable)
{
    put_key(draft, "receives", "1|1|3");
    put_key(draft, "receives_after", "|20us");
    put_key(draft, "repost", "|200ns|15us");
    if (is_reliable) {
        put_key(draft, "rnr_timer", "1|3");
        put_key(draft, "rnr_retry", "||0|2");
    }
}

static void put_send_or_write(Draft *draft, bool is_reliable)
{
    bool is_send = one_in(draft, 2);
    put("op: %s, ", is_send ? "send" : "write");
    put_key(draft, "size", SIZES);
    put_key(draft, "immediate", "||true");
    if (is_send && draft->has[WITH_ALL_VERBS] && one_in(draft, 3))
        put_scarce_receives(draft, is_reliable);
    if (draft->has[WITH_MISTAKES] && one_in(draft, 2))
        put("%s, ", one_of(draft, is_send ? "receive_size: 4096"
                                          : "rkey: 7|region_size: 4096|region_access: read"));
}

static void put_fetch(Draft *draft)
{
    if (one_in(draft, 3)) {
        put_key(draft, "op", "fetch-add|cmp-swap");
    } else {
        put("op: read, ");
        put_key(draft, "size", SIZES);
    }
    put_key(draft, "max_reads", "1|3|");
    if (draft->has[WITH_MISTAKES] && one_in(draft, 2))
        put("%s, ", one_of(draft, "rkey: 7|offset: 4|responder_reads: 1|region_access: write"));
}

static void put_reliable(Draft *draft, bool may_fetch)
{
    if (may_fetch && draft->has[WITH_ALL_VERBS] && one_in(draft, 3))
        put_fetch(draft);
    else
        put_send_or_write(draft, true);
    put_key(draft, "ack_every", "1|3|");
    put_key(draft, "timeout", draft->has[WITH_FAILURES] ? "||||1|3|6|8|17|0" : "|||||1|2|3|6");
    if (draft->has[WITH_ALL_VERBS])
        put_key(draft, "retries", "||||0|2");
}

static void put_datagrams(Draft *draft)
{
    if (one_in(draft, 2))
        put("size: %u, ", below(draft, 257));
    put_key(draft, "immediate", "||true");
    if (draft->has[WITH_ALL_VERBS] && one_in(draft, 8))
        put_scarce_receives(draft, false);
    if (draft->has[WITH_MISTAKES])
        put_key(draft, "qkey", "|5");
}

static void put_amount(Draft *draft, bool is_ping_pong)
{
    if (one_in(draft, 4))
        put("duration: %uns, ", 1 + below(draft, 2000));
    else
        put("count: %u, ", 1 + below(draft, 6));
    put_key(draft, "start", "||3us");
    put_key(draft, "depth", "1|2|16");
    if (!is_ping_pong)
        put_key(draft, "rate", "||||||1Gb/s|30Gb/s");
}

static void put_flows(Draft *draft)
{
    bool stays_local = draft->has[WITH_ALL_VERBS] && one_in(draft, 4);
    bool is_ping_pong = put_pattern(
        draft, stays_local && draft->has[WITH_ROUTERS] ? draft->neighbours : draft->hosts);
    bool is_datagram = one_in(draft, 4);
    if (is_datagram) {
        put("transport: ud, ");
        put_datagrams(draft);
    } else if (draft->has[WITH_ALL_VERBS] && one_in(draft, 5)) {
        put("transport: uc, ");
        put_send_or_write(draft, false);
    } else {
        put_reliable(draft, !is_ping_pong);
    }
    put_amount(draft, is_ping_pong);
    if (stays_local)
        put("%s, ", one_of(draft, is_datagram ? "ask_sa: true"
                                              : "ask_sa: true|cm: true|ask_sa: true, cm: true"));
    if (draft->has[WITH_ALL_VERBS]) {
        put_key(draft, "psn", "||16777210|8388600");
        put_key(draft, "verify", "|true");
    }
    if (one_in(draft, 2))
        put("sl: %u, ", below(draft, 16));
    if (draft->has[WITH_PARTITIONS])
        put_key(draft, "partition", "||p");
    put_key(draft, "grh", "||true");
    put_key(draft, "per_flow", "|true");
}

static void put_multicast(Draft *draft)
{
    put("pattern: multicast, from: %s, ", any_of(draft, draft->neighbours));
    if (one_in(draft, 3))
        put_some_of(draft, "hosts", draft->neighbours, 2);
    else
        put("group: g, ");
    put_datagrams(draft);
    put_amount(draft, false);
}

static void put_migrating_flow(Draft *draft)
{
    const char *to = any_of(draft, draft->two_port_hosts);
    put("migrate: true, to: %s, from: %s, ", to, other_than(draft, draft->hosts, to));
    put_reliable(draft, true);
    put_amount(draft, false);
    if (!draft->has[WITH_ROUTERS])
        put_key(draft, "cm", "||true");
}

/* Enough to fill buffers, and so to lock a credit loop. */
static void put_flood(Draft *draft)
{
    put("pattern: shift, by: %u, ", MIN(2, draft->hosts->len - 1));
    put_key(draft, "size", "30000|100000");
}

static void put_aftermath(Draft *draft)
{
    put("name: aftermath, start: " AFTERMATH ", size: 200, ");
    if (draft->has[WITH_MULTICAST] && one_in(draft, 2))
        put("pattern: multicast, group: g, from: %s, ", any_of(draft, draft->neighbours));
    else
        put("pattern: permutation, ");
}

static void put_entries(Draft *draft, unsigned count, void (*put_keys)(Draft *))
{
    for (; count > 0; count--) {
        put("- {");
        put_keys(draft);
        put("}\n");
    }
}

void draw_traffic(Draft *draft)
{
    if (draft->has[WITH_AGGREGATION])
        put("aggregation: %s\n", one_of(draft, "single|streaming"));
    put("traffic:\n");
    put_entries(draft, 1 + below(draft, 3), put_flows);
    put_entries(draft,
                draft->has[WITH_ALL_VERBS] && draft->two_port_hosts->len > 0 && one_in(draft, 2),
                put_migrating_flow);
    put_entries(draft, draft->has[WITH_COUPLING], draw_coupling);
    put_entries(draft, draft->has[WITH_MULTICAST] ? 1 + below(draft, 2) : 0, put_multicast);
    put_entries(draft, draft->has[WITH_WORKLOADS] ? 1 + one_in(draft, 4) : 0, draw_workload);
    put_entries(draft, draft->has[WITH_FLOOD], put_flood);
    put_entries(draft, draft->has[WITH_FAILURES] && !one_in(draft, 4), put_aftermath);
}
