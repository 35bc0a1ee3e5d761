/* Types into an interactive bash, whose line editor works on a pipe too. */
#include "tests/support/test.h"

#define BASH_COMPLETION "/usr/share/bash-completion/bash_completion"
#define INSERT_ALL "\033*"
#define LINE_START "\001"

TEST_WITH(tab_completes_commands_options_files_keys_and_choices, BASH_COMPLETION)
{
    static const struct {
        const char *typed, *completed;
    } lines[] = {
        {"ro\t", "route"},
        {"--v\t", "--version"},
        {"help sw\t", "help sweep"},
        {"route --save\t", "route --save-baseline"},
        {"run --qu\t", "run --quiet"},
        {"run my\t", "run my run.yaml"},
        {"run --pcap my\t--html=my\t", "run --pcap my.pcap --html=my.html"},
        {"topo -o my.d\tfat\t:k=4", "topo -o my.dot fat-tree:k=4"},
        {"topo --to " INSERT_ALL, "topo --to dot ibnetdiscover slurm svg"},
        {"route --engine ftree,up\t--engine=df\t", "route --engine ftree,updn --engine=dfsssp"},
        {"wire --speed Q\t--speed N\t--op ts2\t--op cm\t",
         "wire --speed QDR --speed NDR --op ts2 --op cmp-swap"},
        {"wire --op " INSERT_ALL,
         "wire --op ack cmp-swap fetch-add flow-control idle marker nak read read-response send "
         "skip ts1 ts2 write"},
        {"serve --sm ex\t", "serve --sm external"},
        {"run --set li\tsp\tH\t", "run --set links.speed=HDR"},
        {"run --set=hosts.prof\tid\t", "run --set=hosts.profile=ideal"},
        {"run --set traffic.bulk.collec\tbar\t", "run --set traffic.bulk.collective=barrier"},
        {"sweep --vary overr\t\twi\t1x,12\t", "sweep --vary overrides.0.width=1x,12x"},
        {"examples first\tfol\t", "examples first-run folder/"},
        {"profiles switchx\t", "profiles switchx-2"},
        {"serve pair --set a=b -- sha256su\t", "serve pair --set a=b -- sha256sum"},
        {"nothing --x\t", "nothing --x"},
    };
    g_autoptr(GString) keys = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
        g_string_append_printf(keys, "ibfab %s" LINE_START "echo \n", lines[i].typed);
    g_autofree char *typing = scratch_file("typing", keys->str);
    g_autofree char *start = scratch_file(
        "start", ". " BASH_COMPLETION "; . packaging/completion.bash\n"
                 "cd \"${BASH_SOURCE%/*}\"; mkdir folder; touch 'my run.yaml' my.{pcap,html,dot}");
    g_autofree char *program = g_canonicalize_filename(ibfab_path(), NULL);
    const char *script = "exec env -i PATH=\"${1%/*}:$PATH\" HOME=\"${2%/*}\" INPUTRC=/dev/null "
                         "setsid -w bash --rcfile \"$2\" -i <\"$3\"";
    g_auto(Process) bash = RUN("bash", "-c", script, "bash", program, start, typing);
    g_auto(GStrv) echoed = g_strsplit(bash.out, "\n", -1);
    ck_assert_msg(g_strv_length(echoed) == G_N_ELEMENTS(lines) + 1, "%.1500s", bash.out);
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
        ck_assert_str_eq(echoed[i] + strlen("ibfab "), lines[i].completed);
}
