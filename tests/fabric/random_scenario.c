#include "tests/fabric/random_scenario.h"

#include <glib.h>

#include "sim/random.h"

typedef struct {
    Random random;
    GString *text;
    unsigned switches, hosts, vls;
    bool extended_credits, has_loops, impatient;
} Writer;

static unsigned below(Writer *writer, unsigned bound)
{
    return random_below(&writer->random, bound);
}

static bool one_in(Writer *writer, unsigned chances)
{
    return below(writer, chances) == 0;
}

/* Each call draws once at most, as the order in which arguments are evaluated is open. */
#define put(...) g_string_append_printf(writer->text, __VA_ARGS__)

static void put_one_of(Writer *writer, const char *key, const char *choices)
{
    g_auto(GStrv) words = g_strsplit(choices, " ", -1);
    put("%s%s", key, words[below(writer, g_strv_length(words))]);
}

static void put_cable(Writer *writer, char kind, unsigned from, unsigned to_switch)
{
    put("  %c%u -- s%u [", kind, from, to_switch);
    if (one_in(writer, 2)) {
        put_one_of(writer, "speed=", "SDR DDR QDR FDR10 FDR EDR HDR NDR");
        put_one_of(writer, ", width=", "\"1x\" \"2x\" \"4x\" \"8x\" \"12x\"");
        put_one_of(writer, ", length=", "\"0m\" \"1m\" \"7m\" \"300m\"");
    }
    put("]\n");
}

/* A tree with some cables doubled, and now and then a few more that close loops. */
static void put_topology(Writer *writer)
{
    put("topology: |\n graph {\n");
    for (unsigned i = 0; i < writer->switches; i++)
        put("  s%u [type=switch, ports=36]\n", i);
    for (unsigned i = 0; i < writer->hosts; i++) {
        put("  h%u [type=hca, ports=2]\n", i);
        for (unsigned ports = 1 + (i == 0); ports > 0; ports--)
            put_cable(writer, 'h', i, below(writer, writer->switches));
    }
    for (unsigned i = 1; i < writer->switches; i++) {
        unsigned parent = writer->has_loops ? i - 1 : below(writer, i);
        for (unsigned cables = 1 + one_in(writer, 4); cables > 0; cables--)
            put_cable(writer, 's', i, parent);
    }
    if (writer->has_loops)
        put_cable(writer, 's', writer->switches - 1, 0);
    put(" }\n");
}

/* Half of the buffers hold just one packet. */
static void put_mtu_and_buffer(Writer *writer)
{
    unsigned mtu = 256 << below(writer, 5), most = writer->extended_credits ? 400000 : 120000;
    put("mtu: %u, buffer: %u", mtu, mtu + 128 + (one_in(writer, 2) ? 0 : below(writer, most)));
}

static void put_sl2vl(Writer *writer)
{
    put("sl2vl: [");
    for (int sl = 0; sl < 16; sl++)
        put("%u, ", below(writer, writer->vls));
    put("]");
}

static void put_links(Writer *writer)
{
    put("links: {vls: %u, extended_credits: %s, ", writer->vls,
        writer->extended_credits ? "true" : "false");
    put_mtu_and_buffer(writer);
    put_one_of(writer, ", phy_delay: ", "1ns 10ns 77ns");
    put("}\noverrides:\n- {ports: 's%u:*', ", below(writer, writer->switches));
    put_mtu_and_buffer(writer);
    put("}\n- {ports: 'h%u:1', ", below(writer, writer->hosts));
    put("vls: %u}\n", 1U << below(writer, g_bit_storage(writer->vls)));
    put("- {ports: 's%u:*', input_port: 1, ", below(writer, writer->switches));
    put_sl2vl(writer);
    put("}\n");
}

static void put_qos(Writer *writer)
{
    put("qos: {");
    put_sl2vl(writer);
    put(", vlarb_low: '");
    for (unsigned vl = 0; vl < writer->vls; vl++)
        put("%u:%u,", vl, 1 + below(writer, 255));
    put("', vlarb_high: '%u:", below(writer, writer->vls));
    put("%u'", 40 * below(writer, 3));
    put_one_of(writer, ", high_limit: ", "0 2 255");
    put("}\n");
}

/* Returns whether it can take a rate. */
static bool put_pattern(Writer *writer)
{
    unsigned to = 1 + below(writer, writer->hosts - 1), kind = below(writer, 7);
    if (kind == 0)
        put("pattern: ping-pong, from: h0, to: h%u", to);
    else if (kind == 1)
        put("from: h%u, to: 'h0:2'", to);
    else if (kind == 2)
        put("pattern: incast, to: h%u", to);
    else if (kind == 3)
        put("pattern: shift, by: %u", to);
    else
        put_one_of(writer, "pattern: ", "permutation uniform all-to-all");
    return kind != 0;
}

static void put_transport(Writer *writer)
{
    if (one_in(writer, 3)) {
        put("transport: ud");
        if (one_in(writer, 2))
            put(", size: %u", below(writer, 257));
        return;
    }
    put_one_of(writer, "op: ", "write send");
    put_one_of(writer, ", size: ", "0 1 255 4096 4097 9000 20001");
    put_one_of(writer, ", ack_every: ", "1 3 16");
    if (one_in(writer, 3)) {
        put_one_of(writer, ", timeout: ", "1 1 2 3");
        writer->impatient = true;
    }
}

static void put_traffic(Writer *writer)
{
    put("- {sl: %u, ", below(writer, 16));
    if (put_pattern(writer) && one_in(writer, 4))
        put_one_of(writer, ", rate: ", "1Gb/s 30Gb/s");
    put(", ");
    put_transport(writer);
    if (one_in(writer, 4))
        put(", duration: %uns", 1 + below(writer, 2000));
    else
        put(", count: %u", 1 + below(writer, 6));
    put_one_of(writer, ", start: ", "0s 0s 3us");
    put_one_of(writer, ", depth: ", "1 2 16");
    put_one_of(writer, ", grh: ", "false false true");
    put_one_of(writer, ", immediate: ", "false false true");
    put_one_of(writer, ", per_flow: ", "false true");
    put("}\n");
}

RandomScenario random_scenario(uint64_t seed)
{
    Writer *writer = &(Writer){.random = {seed}, .text = g_string_new(NULL)};
    writer->has_loops = one_in(writer, 5);
    writer->switches = writer->has_loops ? 5 : 1 + below(writer, 6);
    writer->hosts = writer->has_loops ? 8 : 2 + below(writer, 6);
    writer->vls = one_in(writer, 4) ? 1 : 1 + below(writer, 15);
    writer->extended_credits = one_in(writer, 5);
    put("seed: %u\n", below(writer, 1000));
    put_topology(writer);
    put_links(writer);
    put_qos(writer);
    put_one_of(writer, "switches: {inputs: ", "voq fifo");
    put_one_of(writer, ", service: ", "oldest round-robin");
    put_one_of(writer, ", latency: ", "0ns 100ns 2us");
    put_one_of(writer, "}\nsm: {transport: ", "in-band instant");
    put_one_of(writer, ", node: ", "h0 h1 s0");
    put_one_of(writer, "}\ncapture: {link_packets: ", "false true");
    put("%s}\ntraffic:\n", one_in(writer, 2) ? ", ports: 's0:*'" : "");
    for (unsigned entries = 1 + below(writer, 4); entries > 0; entries--)
        put_traffic(writer);
    return (RandomScenario){g_string_free(writer->text, FALSE), writer->has_loops,
                            writer->impatient};
}
