#include "tests/docs/desk.h"

/* What commands may change is copied. No package can be installed, a home and a DESTDIR keep
 * `make install` inside the folder, and a bare `make test` finds no suite, so it cannot start this
 * one again. */
static const char set_up[] =
    "set -e; mkdir -p \"$0\"/{bin,home,checkout/build}\n"
    "cp -r docs scenarios scripts topologies \"$0/checkout\"\n"
    "for entry in * .ci; do\n"
    "    [[ -e $0/checkout/$entry ]] || ln -s \"$PWD/$entry\" \"$0/checkout\"\n"
    "done\n"
    "ln -s \"$(realpath \"$1\")\" \"$0/checkout/build/ibfab\"\n"
    "ln -s \"$(realpath /proc/$PPID/exe)\" \"$0/checkout/build/run-tests\"\n"
    "ln -s ../checkout/build/ibfab \"$0/bin\"\n"
    "for name in sudo apt apt-get; do\n"
    "    printf '#!/bin/sh\\necho %s needs a row in exceptions.c; exit 1' $name >\"$0/bin/$name\"\n"
    "done\n"
    "chmod +x \"$0\"/bin/{sudo,apt*}\n"
    "cat >\"$0/state\" <<END\n"
    "cd '$0/checkout'\n"
    "export PATH='$0/bin:$PATH' HOME='$0/home' DESTDIR='$0/root' CK_RUN_SUITE=none CC=false\n"
    "export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_pml=ob1\n"
    "export OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_mpi_yield_when_idle=1\n"
    "export OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo\n"
    "END\n";

/* `make` takes the programs under test as built, and the packages as installed. */
static const char run_line[] =
    "exec 2>&1 <\"$0/input\"; set -o pipefail; source \"$0/state\"\n"
    "unset MAKEFLAGS MAKELEVEL BUILD CFLAGS SANITIZE MPI\n"
    "trap '{ declare -px; printf \"cd %q\\n\" \"$PWD\"; } >\"$0/state\"' EXIT\n"
    "make() { command make -o deps -o build/ibfab -o build/run-tests \"$@\"; }\n"
    "eval \"$1\"\n";

static char *desk_folder(void)
{
    char *folder = scratch_path("desk");
    if (!g_file_test(folder, G_FILE_TEST_EXISTS)) {
        g_auto(Process) run = RUN("bash", "-c", set_up, folder, ibfab_path());
        ck_assert_msg(run.status == 0, "%s", run.err);
    }
    return folder;
}

Process desk_run(const char *command, const char *input)
{
    g_autofree char *folder = desk_folder();
    g_free(scratch_file("desk/input", input));
    return RUN("timeout", "120", "bash", "-c", run_line, folder, command);
}

void desk_save(const char *name, const char *contents)
{
    g_autofree char *command = g_strdup_printf("rm -f %s; cat >%s", name, name);
    g_auto(Process) run = desk_run(command, contents);
    ck_assert_msg(run.status == 0, "%s", run.out);
}
