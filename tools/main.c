#include <locale.h>
#include <stdio.h>

#include "sim/error.h"
#include "tools/cmd_examples.h"
#include "tools/cmd_keys.h"
#include "tools/cmd_profiles.h"
#include "tools/cmd_route.h"
#include "tools/cmd_run.h"
#include "tools/cmd_serve.h"
#include "tools/cmd_shell.h"
#include "tools/cmd_sweep.h"
#include "tools/cmd_topo.h"
#include "tools/cmd_wire.h"
#include "tools/command.h"
#include "tools/output/output.h"

/* The manual page and the package take it from `ibfab --version`. */
#define VERSION "1.0.0"

static const struct {
    const char *name;
    Command *run;
    const char *usage, *job;
} commands[] = {
    {"run", cmd_run, "SCENARIO", "simulate a scenario and print a summary"},
    {"examples", cmd_examples, "[NAME]", "list the examples and lessons, or copy one out"},
    {"keys", cmd_keys, "", "list every key of a scenario"},
    {"profiles", cmd_profiles, "[NAME]", "list the host and switch profiles, or print one"},
    {"route", cmd_route, "TOPOLOGY", "compute or load forwarding tables, and judge them"},
    {"topo", cmd_topo, "TOPOLOGY", "summarise, check, convert or draw a topology"},
    {"wire", cmd_wire, "", "show a packet lane by lane and symbol by symbol"},
    {"serve", cmd_serve, "SCENARIO", "offer a fabric to real OpenSM and infiniband-diags"},
    {"shell", cmd_shell, "SCENARIO", "step a live fabric with operators' commands"},
    {"sweep", cmd_sweep, "SCENARIO", "run a scenario over a grid of settings"},
    {0},
};

static void print_usage(FILE *stream)
{
    fputs("Usage: ibfab COMMAND [OPTION...]\n\nAn InfiniBand fabric simulator.\n\n", stream);
    for (size_t i = 0; commands[i].name; i++)
        fprintf(stream, "  %-8s %-9s %s\n", commands[i].name, commands[i].usage, commands[i].job);
    fputs("\n'ibfab COMMAND --help' lists a command's options, and 'ibfab --version' gives the "
          "version.\n"
          "To begin, try 'ibfab examples first-run'.\n",
          stream);
}

static ExitStatus run_command(char ***argv, GError **error)
{
    if (g_str_equal((*argv)[0], "help") && (*argv)[1]) { /* as "COMMAND --help" */
        g_free((*argv)[0]);
        (*argv)[0] = (*argv)[1];
        (*argv)[1] = g_strdup("--help");
    }
    if (g_strv_contains((const char *[]){"help", "--help", "-h", NULL}, (*argv)[0])) {
        print_usage(stdout);
        return EXIT_HELD;
    }
    if (g_strv_contains((const char *[]){"version", "--version", "-V", NULL}, (*argv)[0])) {
        puts("ibfab " VERSION);
        return EXIT_HELD;
    }
    const char *names[G_N_ELEMENTS(commands)] = {NULL};
    for (size_t i = 0; commands[i].name; i++) {
        if (g_str_equal((*argv)[0], commands[i].name))
            return commands[i].run(argv, error);
        names[i] = commands[i].name;
    }
    g_autofree char *hint = suggest((*argv)[0], names);
    fail(error, "ibfab: unknown command '%s'%s", (*argv)[0], *hint ? hint : "; see 'ibfab --help'");
    return EXIT_BAD_INPUT;
}

int main(int argc, char **argv)
{
    /* Arguments and help are UTF-8; numbers keep the C locale, so output is the same everywhere. */
    setlocale(LC_CTYPE, "C.UTF-8");
    guard_writes();
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_BAD_INPUT;
    }
    g_auto(GStrv) arguments = g_strdupv(argv + 1);
    g_autoptr(GError) error = NULL;
    ExitStatus status = run_command(&arguments, &error);
    if (error) {
        g_autofree char *message = printable(error->message);
        fprintf(stderr, "%s\n", message);
        return EXIT_BAD_INPUT;
    }
    return status;
}
