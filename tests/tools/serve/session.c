#include "tests/tools/serve/session.h"

#include "tests/support/json_path.h"

/* The tools get far longer for an answer than they would wait, as the machine may be busy. */
static const char prelude[] =
    "set -eE\n"
    "trap 'echo \"failed: $BASH_COMMAND\" >&2' ERR\n"
    "for tool in ibnetdiscover ibportstate ibtracert ibping iblinkinfo ibqueryerrors perfquery \\\n"
    "        saquery sminfo smpquery; do\n"
    "    eval \"$tool() { command $tool -t 60000 \\\"\\$@\\\"; }\"\n"
    "done\n"
    "await() { until \"$@\" &>/dev/null; do ((SECONDS < 120)) || return; sleep 0.02; done; }\n"
    "console() { echo \"$1\" >\"$IBFAB_CONSOLE\"; }\n"
    "start_opensm() {\n"
    "    echo 'force_log_flush TRUE' >osm.conf\n"
    "    rm -f osm.log\n"
    "    opensm -F osm.conf -f osm.log -D 0x03 \"$@\" >/dev/null &\n"
    "    await grep 'SUBNET UP' osm.log\n"
    "}\n"
    "counter() { perfquery \"${@:2}\" | sed -n \"s/^$1:\\.*//p\"; }\n"
    "state_is() { smpquery -D portinfo \"$2\" \"$3\" | grep \"^LinkState:\\.*$1\"; }\n";

void session_clear(Session *session)
{
    process_clear(&session->process);
    json_decref(session->results);
}

Session serve(const char *arguments, const char *script)
{
    g_autofree char *ibfab = g_canonicalize_filename(ibfab_path(), NULL);
    g_autofree char *folder = scratch_path("."), *results = scratch_path("results.json");
    g_autofree char *whole = g_strconcat(prelude, script, NULL);
    g_autofree char *line = g_strdup_printf("cd \"$1\" && PATH=$PATH:/usr/sbin exec \"$2\" serve "
                                            "--json results.json %s -- bash -c \"$3\"",
                                            arguments);
    Session session = {.process = RUN("bash", "-c", line, "-", folder, ibfab, whole)};
    session.results = json_load_file(results, 0, NULL);
    return session;
}

Session serve_well(const char *arguments, const char *script)
{
    Session session = serve(arguments, script);
    const char *err = session.process.err;
    ck_assert_msg(session.process.status == 0, "status %d: %s", session.process.status,
                  err + strlen(err) - MIN(strlen(err), 1500));
    return session;
}

double result_number(const Session *session, const char *path)
{
    return json_number_value(value_at(session->results, path));
}

const char *result_text(const Session *session, const char *path)
{
    return json_string_value(value_at(session->results, path));
}

void write_scenario(const char *text)
{
    g_free(scratch_file("s.yaml", text));
}
