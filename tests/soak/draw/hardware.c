/* Links with their VLs and arbitration, and what switches, routers and hosts are like. */
#include "tests/soak/draw/draft.h"

/* Half of the buffers hold just one packet. */
static void put_mtu_and_buffer(Draft *draft)
{
    unsigned mtu = draft->has[WITH_WORKLOADS] ? 2048 << below(draft, 2) : 256 << below(draft, 5);
    unsigned most = draft->has[WITH_RING] ? 9000 : draft->extended_credits ? 400000 : 120000;
    put("mtu: %u, buffer: %u, ", mtu, mtu + 128 + (one_in(draft, 2) ? 0 : below(draft, most)));
}

static void put_sl2vl(Draft *draft)
{
    put("sl2vl: [");
    for (int sl = 0; sl < 16; sl++)
        put("%s%u", sl ? ", " : "", below(draft, draft->vls));
    put("], ");
}

static void put_rate(Draft *draft)
{
    put_key(draft, "speed", "||||SDR|DDR|QDR|FDR10|FDR|HDR|NDR");
    put_key(draft, "width", "||||1x|2x|8x|12x");
}

static void put_overrides(Draft *draft)
{
    put("overrides:\n- {ports: %s, ", any_of(draft, draft->nodes));
    put_mtu_and_buffer(draft);
    put("}\n");
    if (draft->switch_ports->len > 0) {
        put("- {ports: %s, ", any_of(draft, draft->host_ports));
        put("vls: %u}\n", 1U << below(draft, g_bit_storage(draft->vls)));
    }
    if (draft->switch_ports->len > 0 && one_in(draft, 2)) {
        put("- {ports: %s, input_port: 1, ", any_of(draft, draft->switch_ports));
        put_sl2vl(draft);
        put("}\n");
    }
    if (draft->has[WITH_GENERATOR] && !draft->has[WITH_COUPLING]) {
        put("- {ports: %s, ", any_of(draft, draft->ports));
        put_rate(draft);
        put("length: %s}\n", one_of(draft, "1m|30m|400m"));
    }
    if (draft->has[WITH_LOSSY_LINKS])
        put("- {ports: %s, flow_control: false}\n",
            one_in(draft, 2) ? "'*:*'" : any_of(draft, draft->nodes));
    draw_bad_cables(draft);
}

/* A mistake leaves the last VL out of the low table. */
static void put_qos(Draft *draft)
{
    put("qos: {");
    if (!one_in(draft, 3))
        put_sl2vl(draft);
    put("vlarb_low: '");
    bool forgets = draft->has[WITH_MISTAKES] && draft->vls > 1 && one_in(draft, 4);
    for (unsigned vl = 0; vl < draft->vls - forgets; vl++)
        put("%s%u:%u", vl ? "," : "", vl, 1 + below(draft, 255));
    put("', vlarb_high: '%u:", below(draft, draft->vls));
    put("%u', ", 40 * below(draft, 3));
    put_key(draft, "high_limit", "0|2|255");
    put("}\n");
}

void draw_links(Draft *draft)
{
    put("links: {vls: %u, ", draft->vls);
    if (draft->extended_credits)
        put("extended_credits: true, ");
    put_mtu_and_buffer(draft);
    put_key(draft, "phy_delay", "1ns||77ns");
    if (draft->has[WITH_GENERATOR] && !draft->has[WITH_COUPLING])
        put_rate(draft);
    put("}\n");
    put_overrides(draft);
    if (!one_in(draft, 4))
        put_qos(draft);
}

static void put_adaptive_routing(Draft *draft)
{
    put("adaptive_routing: {");
    put_key(draft, "mode", "static|packet|packet|flowlet|flowlet, flowlet_gap: 200ns");
    put_key(draft, "repair", "||false");
    put_key(draft, "sls", "|||[0, 4-9]");
    put("}\n");
}

static void put_congestion_control(Draft *draft)
{
    put("congestion_control: {");
    put_key(draft, "threshold", "|14|15|15");
    put_key(draft, "marking_rate", "0|0||5");
    put_key(draft, "packet_size", "0|");
    put_key(draft, "victim_mask", "none||all");
    put_key(draft, "ccti_increase", "||8");
    put_key(draft, "ccti_timer", "|3|0");
    put_key(draft, "ccti_min", "|||4");
    put("}\n");
}

static void put_hosts(Draft *draft)
{
    put("hosts: {profile: %s}\n", one_of(draft, "ideal|connectx-2|connectx-5|connectx-7"));
    put("host_overrides: {hosts: %s, ", any_of(draft, draft->hosts));
    put_key(draft, "bus", "5Gb/s|60Gb/s");
    put_key(draft, "message_rate", "|1000000");
    put_key(draft, "out_of_order", "|false");
    put("}\n");
    if (one_in(draft, 3)) {
        put("storage: {hosts: %s, ", any_of(draft, draft->hosts));
        put_key(draft, "service_time", "1us|10us");
        put_key(draft, "channels", "1|");
        put("}\n");
    }
}

void draw_nodes(Draft *draft)
{
    put("switches: {");
    put_key(draft, "inputs", "voq|fifo");
    put_key(draft, "service", "oldest|round-robin");
    put_key(draft, "latency", "0ns|100ns|2us");
    put("}\n");
    if (draft->has[WITH_ROUTERS]) {
        put("routers: {");
        put_key(draft, "latency", "0s||3us");
        put_key(draft, "raise_sl", "|true|false");
        put("}\n");
    }
    if (draft->has[WITH_ADAPTIVE_ROUTING])
        put_adaptive_routing(draft);
    if (draft->has[WITH_CONGESTION_CONTROL])
        put_congestion_control(draft);
    if (draft->has[WITH_REAL_HOSTS])
        put_hosts(draft);
    put("capture: {");
    put_key(draft, "link_packets", "false|true");
    if (one_in(draft, 2))
        put("ports: %s, ", any_of(draft, draft->nodes));
    put("}\n");
}
