/* Runs the same commands in the shell and, with infiniband-diags, through `ibfab serve`. */
#include "tests/tools/shell/script.h"

#define REAL_TOOLS "/usr/sbin/ibnetdiscover"

/* The last flow tells the real tools that the scenario is over, without a MAD that leaves h0. */
#define QUIET_MANAGER "sweep_interval: 1000h"
#define LAST_FLOW "  - {from: h1, to: h0, transport: ud, count: 200, size: 256, start: 20ms}\n"
#define AWAIT_LAST_FLOW                                                                            \
    "until [ \"$(perfquery | sed -n 's/^PortRcvPkts:\\.*//p')\" -ge 200 ]; do :; done\n"

/* On a busy machine a tool would ask again after a second, and its MADs are counted. */
#define PATIENT_TOOLS                                                                              \
    "for tool in perfquery ibqueryerrors ibswitches ibhosts ibnodes ibnetdiscover iblinkinfo \\\n" \
    "        ibroute ibtracert ibportstate ibping sminfo smpquery; do\n"                           \
    "    eval \"$tool() { command $tool -t 60000 \\\"\\$@\\\"; }\"\n"                              \
    "done\n"

/* Data counters come first: scans do not send the same MADs in both, and those are counted. */
static const char tree[] =
    "topology: fat-tree:k=4\n"
    "sm: {routing: ftree, node: h2, " QUIET_MANAGER "}\n"
    "traffic:\n"
    "  - {pattern: incast, to: h15, hosts: \"h[4-7]\", size: 256KiB}\n" LAST_FLOW;
static const char tree_commands[] = "perfquery\n"
                                    "perfquery 16 1\n"
                                    "perfquery 24 2\n"
                                    "perfquery -x 24 2\n"
                                    "perfquery -a 24\n"
                                    "perfquery -x -a 24\n"
                                    "perfquery 19 1,3\n"
                                    "perfquery -a 19 1-3\n"
                                    "perfquery -r 20 1\n"
                                    "perfquery 20 1\n"
                                    "perfquery -R 20 2 0x1000\n"
                                    "perfquery 20 2\n"
                                    "ibqueryerrors --data -D 0,1,3,3,3,1,1\n"
                                    "ibstat\n"
                                    "ibstat -p\n"
                                    "ibswitches\n"
                                    "ibhosts\n"
                                    "ibnodes\n"
                                    "ibnetdiscover\n"
                                    "ibnetdiscover -p\n"
                                    "iblinkinfo\n"
                                    "ibroute 17\n"
                                    "ibroute -n -a -D 0,1,3\n"
                                    "ibroute -G 0x200010 3 9\n"
                                    "ibtracert 1 16\n"
                                    "ibtracert 16 5\n"
                                    "ibtracert -n 33 20\n"
                                    "ibtracert -G 0x100003 0x200007\n"
                                    "ibportstate 1 1\n"
                                    "ibportstate 17 3\n"
                                    "ibportstate -D 0,1 0\n"
                                    "ibqueryerrors\n"
                                    "ibqueryerrors -r -k\n"
                                    "ibqueryerrors\n"
                                    "ibping -c 1 16\n"
                                    "sminfo\n"
                                    "sminfo -D 0,1,3,2,1\n";

/* Five speeds, a broken lane, a cable that fails, a host with two ports and one that its partition
 * shuts out. */
static const char mixed[] =
    "topology: |\n"
    "  graph {\n"
    "    node [type=hca]; h0; h1; twin; old [ports=2]; new [vendid=\"0x2c9\", devid=\"0x101b\"];\n"
    "    node [type=switch]; left; right [vendid=\"0x2c9\", devid=\"0xd2f0\"]; top;\n"
    "    h0 -- left; h1 -- left; twin -- left; twin -- right; old -- right; new -- right;\n"
    "    left -- right; left -- right; left -- top; right -- top;\n"
    "  }\n"
    "sm: {node: top, lmc: 1, " QUIET_MANAGER "}\n"
    "links: {speed: HDR}\n"
    "overrides:\n"
    "  - {ports: old, speed: DDR}\n"
    "  - {ports: \"twin:1\", speed: FDR}\n"
    "  - {ports: new, speed: NDR, width: 2x}\n"
    "  - {ports: \"twin:2\", speed: FDR10, dead_lane: 3}\n"
    "  - {ports: \"top:1\", dead_lane: 1}\n"
    "partitions:\n"
    "  - {name: Default, full: \"*\"}\n"
    "  - {name: inner, pkey: 0x8002, full: [h1, new]}\n"
    "groups: {name: all, members: [h1, old, new]}\n"
    "events: {at: 1ms, unplug: \"left:5\"}\n"
    "traffic:\n"
    "  - {from: new, to: old, size: 256KiB}\n"
    "  - {from: h1, to: old, partition: inner, transport: ud, count: 3}\n" LAST_FLOW;
/* With two SMPs under way, the order of a real scan would depend on which link is the faster. */
static const char mixed_commands[] = "ibstat\n"
                                     "ibnetdiscover -o 1 -f\n"
                                     "ibnetdiscover -o 1 -p\n"
                                     "ibnetdiscover -o 1 -l\n"
                                     "ibnetdiscover -o 1 -S\n"
                                     "iblinkinfo -o 1\n"
                                     "iblinkinfo -o 1 -l -p\n"
                                     "iblinkinfo -o 1 -d\n"
                                     "iblinkinfo -o 1 --cas-only\n"
                                     "iblinkinfo -o 1 -D 0,1,4\n"
                                     "ibqueryerrors -o 1 -r\n"
                                     "ibqueryerrors -o 1 --switch -s LinkDownedCounter -c\n"
                                     "ibqueryerrors -o 1 --ca\n"
                                     "ibroute -D 0,1\n"
                                     "ibroute -a -D 0,1,4\n"
                                     "ibroute -M -D 0,1,4\n"
                                     "ibroute -M -n -D 0,1\n"
                                     "ibtracert 3 11\n"
                                     "ibtracert 6 8\n"
                                     "smpquery nodeinfo 8\n"
                                     "smpquery pkeys 4\n"
                                     "smpquery -D pkeys 0,1 2\n"
                                     "sminfo -D 0,1,6\n"
                                     "ibportstate -D 0,1 5\n"
                                     "ibportstate -D 0,1,4 1\n"
                                     "ibportstate -D 0,1,4 3\n"
                                     "ibportstate -D 0,1,4 2\n"
                                     "ibportstate -D 0,1 2 disable\n"
                                     "ibportstate -D 0,1 5 disable\n"
                                     "ibportstate -D 0,1 5 enable\n"
                                     "ibportstate -D 0,1 5 reset\n"
                                     "ibportstate -D 0,1 5 width 1\n"
                                     "ibportstate -D 0,1 5 speed 3\n"
                                     "ibportstate -D 0,1 5 espeed 30\n"
                                     "ibportstate -D 0,1 5 espeed 31\n"
                                     "perfquery 999 1\n"
                                     "ibroute 2\n";

/* What the client library makes up for ibstat; the wall clock; the way a failure is worded; and a
 * line that depends on whether the machine has a file of thresholds. */
static const char *const not_compared[] = {
    "(?<=^CA ').*",
    "(?<=Firmware version: |Hardware version: |Link layer: ).*",
    "(?<=Rate: ).*",
    "(?<=generated on ).*",
    "(?<=time |max = )[0-9./]+(?= ms)",
    "^\\w+: iberror: .*",
    "^## (Thresholds:|\\(null\\)).*",
};

static GStrv comparable_lines(const char *output)
{
    g_autofree char *text = g_strdup(output);
    for (size_t i = 0; i < G_N_ELEMENTS(not_compared); i++) {
        g_autoptr(GRegex) regex = g_regex_new(not_compared[i], G_REGEX_MULTILINE, 0, NULL);
        g_autofree char *before = text;
        text = g_regex_replace_literal(regex, before, -1, 0, "", 0, NULL);
    }
    return squeezed_lines(text);
}

static Process run_real_tools(const char *commands)
{
    g_autoptr(GString) script =
        g_string_new("PATH=$PATH:/usr/sbin\n" PATIENT_TOOLS AWAIT_LAST_FLOW);
    g_string_append(script, "echo 'h0> advance > /dev/null'\n");
    g_auto(GStrv) lines = squeezed_lines(commands);
    for (char **line = lines; *line; line++)
        g_string_append_printf(script, "echo 'h0> %s'\n%s\n", *line, *line);
    g_string_append(script, "true\n");
    g_free(scratch_file("real.sh", script->str));
    return feed_script("cd \"$SCRATCH\" && ibfab serve -q --node h0 fabric.yaml -- sh real.sh", "");
}

TEST_ROWS_WITH(the_shell_prints_what_the_real_tools_print, 2, REAL_TOOLS)
{
    const char *commands = _i ? mixed_commands : tree_commands;
    g_free(scratch_file("fabric.yaml", _i ? mixed : tree));
    g_autofree char *script = g_strconcat("advance > /dev/null\n", commands, NULL);
    g_auto(Process) shell = shell_script("--echo --login h0 \"$SCRATCH/fabric.yaml\"", script);
    g_auto(Process) real = run_real_tools(commands);
    ck_assert_msg(shell.status == 1, "exit %d: %.1500s", shell.status, shell.err);
    ck_assert_msg(real.status == 0, "exit %d: %.1500s", real.status, real.err);
    g_auto(GStrv) ours = comparable_lines(shell.out);
    g_auto(GStrv) theirs = comparable_lines(real.out);
    const char *command = "";
    for (size_t i = 0; ours[i] || theirs[i]; i++) {
        ck_assert_msg(g_strcmp0(ours[i], theirs[i]) == 0, "%s: '%s', not '%s'", command,
                      ours[i] ? ours[i] : "", theirs[i] ? theirs[i] : "");
        command = g_str_has_prefix(ours[i], "h0> ") ? ours[i] : command;
    }
    ck_assert_uint_gt(g_strv_length(ours), 300);
}
