#include "tests/docs/exceptions.h"

#include "tests/docs/steps.h"

#define NEEDS_ROOT "it needs root"

const Exception exceptions[] = {
    {"* --threads 64 --statistics", FATE_STAND_IN, .reason = "64 threads on few cores take minutes",
     .other = "ibfab run scenarios/benchmarks/permutation.yaml --set topology=fat-tree:k=8 "
              "--set traffic.perm.size=4KiB --threads 64 --statistics",
     .needs_second_pass = true},

    /* These need MPI, or are heavy. */
    {"mpirun -n *", FATE_AS_TYPED, .needs_second_pass = true},
    {"ibfab run scenarios/benchmarks/*", FATE_AS_TYPED, .needs_second_pass = true},
    {"make deb", FATE_AS_TYPED, .needs_second_pass = true},

    {"make deps deb && sudo apt install ./build/ibfab_*.deb", FATE_STAND_IN, .reason = NEEDS_ROOT,
     .other =
         "make deps deb && dpkg-deb -x ./build/ibfab_*.deb ~/deb && ~/deb/usr/bin/ibfab --version",
     .needs_second_pass = true},
    {"make deps all && sudo make install", FATE_STAND_IN, .reason = NEEDS_ROOT,
     .other = "make deps all && make install"},
    {"sudo make uninstall", FATE_STAND_IN, .reason = NEEDS_ROOT, .other = "make uninstall"},

    {"make deps test", FATE_IN_CI, .other = "make deps test WERROR=1 SANITIZE=1"},
    {"make test SANITIZE=1", FATE_IN_CI, .other = "make deps test WERROR=1 SANITIZE=1"},
    {"make soak", FATE_IN_CI, .other = "make soak WERROR=1 SANITIZE=1 SEEDS=50"},
    {"make deps lint", FATE_IN_CI, .other = "make deps lint"},
    {"make deps all MPI=1", FATE_IN_CI, .other = "make deps all WERROR=1 MPI=1"},
    {"make BUILD=build/tsan *", FATE_IN_CI,
     .other = "make BUILD=build/tsan CFLAGS=\"-O1 -g1 -fsanitize=thread\""},
    {"scripts/check-parallel threads build/tsan/ibfab", FATE_IN_CI,
     .other = "scripts/check-parallel threads build/tsan/ibfab"},

    {"*make* bench", FATE_DRY_RUN, .reason = "it takes many minutes"},
    {"make deps fuzz", FATE_DRY_RUN, .reason = "it takes an hour; tests/fuzz replays its findings"},
    {"make deps coverage", FATE_DRY_RUN, .reason = "it builds and tests everything once more"},
    {"FAULT_SCALE=10 *", FATE_DRY_RUN, .reason = "it is ten times a suite that runs anyway"},

    {"sudo apt remove ibfab", FATE_NOT_RUN, .reason = NEEDS_ROOT},
    {"srun *", FATE_NOT_RUN, .reason = "it needs a Slurm cluster"},
};
const size_t exception_count = G_N_ELEMENTS(exceptions);

const Exception *exception_for(const char *command)
{
    g_autofree char *bare = first_capture("(?s)^(.*?)\\s*( # [^\n]*)?$", command);
    for (size_t i = 0; i < exception_count; i++)
        if (g_pattern_match_simple(exceptions[i].pattern, bare))
            return &exceptions[i];
    return NULL;
}
