#include "tests/support/tshark.h"

char *capture_run(Run *prepared)
{
    char *path = scratch_path("capture.pcap");
    FILE *stream = fopen(path, "wb");
    run_to_end(prepared, &(Observers){.pcap = stream});
    ck_assert_int_eq(fclose(stream), 0);
    return path;
}

char *capture(const char *scenario)
{
    g_auto(Run) run = run_prepare(scenario, 1);
    return capture_run(&run);
}

static char *run_tshark(const char *options, const char *path, const char *filter,
                        const char *fields)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "tshark", "-n", "-r", path, "-Y", filter, "-Tfields",
                            "-Eseparator=/s", NULL);
    g_auto(GStrv) words = g_strsplit(options, " ", -1);
    g_strv_builder_addv(builder, (const char **)words);
    g_auto(GStrv) names = g_strsplit(fields, " ", -1);
    for (char **name = names; *name; name++)
        g_strv_builder_add_many(builder, "-e", *name, NULL);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    g_auto(Process) tshark = run_program((const char *const *)argv);
    ck_assert_msg(tshark.status == 0, "%s", tshark.err);
    return g_steal_pointer(&tshark.out);
}

/* The two dissectors left out misjudge tiny sends. */
char *decode(const char *path, const char *filter, const char *fields)
{
    return run_tshark("--disable-protocol rpcordma --disable-protocol infiniband.eoib", path,
                      filter, fields);
}

unsigned count_packets(const char *path, const char *filter)
{
    g_autofree char *lines = decode(path, filter, "frame.number");
    unsigned count = 0;
    for (const char *at = lines; *at; at++)
        count += *at == '\n';
    return count;
}

char *decode_ip(const char *path, const char *filter, const char *fields)
{
    return run_tshark("-2 -oip.check_checksum:true -otcp.check_checksum:true -Eoccurrence=f", path,
                      filter, fields);
}

char *capture_sound_ip(const char *scenario)
{
    char *path = capture(scenario);
    g_autofree char *faults = decode_ip(path, FAULTY_PACKET, "frame.number _ws.expert.message");
    ck_assert_msg(!*faults, "%.1500s", faults);
    return path;
}
