# make fuzz         run each fuzzer for FUZZ_SECONDS; -j runs several at once
# make fuzz-shell   run one; FUZZ_FLAGS go to libFuzzer
#
# Each keeps its corpus, its log and what it finds in build/fuzz/NAME/. A finding goes, once mended,
# into tests/fuzz/found/NAME/, where `make test` replays it.

FUZZ_SECONDS ?= 600
FUZZ_CC ?= clang
FUZZ_BUILD := build/fuzz
# Clang counts NULL + 0, as at the end of an empty array, as an overflow. GCC does not, and checks
# pointers in the replay.
FUZZ_CFLAGS := -O1 -gline-tables-only -fno-omit-frame-pointer \
               -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize=pointer-overflow \
               -fno-sanitize-recover=all

# The string literals of these files make each fuzzer's dictionary.
words_mads := /dev/null
words_shell := tools/shell/*.c tools/serve/console*.c $(filter models/workload/%,$(SOURCES))
words_opensm := models/mgmt/*_file.c models/mgmt/*config.c tools/scenario/opensm.c \
                models/routing/routing.c
words_topologies := models/topology/*.c models/phy/rate.c models/phy/cable.c
words_tables := models/routing/table_file*.c tools/route/*.c
words_scenarios := $(filter sim/% models/% tools/scenario/% tools/results/%,$(SOURCES))
words_csv := models/workload/csv*.c models/workload/replay*.c sim/units.c

FUZZERS := $(addprefix fuzz-,mads shell opensm topologies tables scenarios csv)

.PHONY: fuzz fuzzer $(FUZZERS)

fuzz: $(FUZZERS)

fuzzer:
	@$(MAKE) --no-print-directory BUILD=$(FUZZ_BUILD) CC="$(FUZZ_CC)" CFLAGS="$(FUZZ_CFLAGS)" \
	    $(FUZZ_BUILD)/fuzzer

# Comparisons on the packet path would cost much to trace, and say nothing about an input.
$(foreach hot,sim/engine% sim/error% sim/queue% sim/pool% models/link/% models/node/% \
              models/transport/% models/phy/%,$(FUZZ_BUILD)/obj/$(hot)): \
    CPPFLAGS += -fno-sanitize-coverage=trace-cmp

$(BUILD)/fuzzer: $(filter-out %_test.o %/tools/main.o, \
                   $(filter $(BUILD)/obj/tests/fuzz/%,$(TEST_OBJECTS)) $(OBJECTS))
	@echo "LD $@"
	@$(CC) $(CFLAGS) -fsanitize=fuzzer -o $@ $^ $(LINK)

# A command keeps its arguments for good, which would start a search for leaks after every input.
# These two are searched once, at their end.
fuzz-mads fuzz-tables: OWN_FLAGS += -detect_leaks=0
# How often the simulation's loops go round is no news.
fuzz-mads fuzz-shell fuzz-scenarios: OWN_FLAGS += -use_counters=0

$(FUZZERS): HERE = $(abspath $(FUZZ_BUILD))/$*
$(FUZZERS): fuzz-%: fuzzer
	@mkdir -p $(HERE)/corpus
	@{ printf '%s\n' '"\x0a%%\x0a"'; grep -hv '^#include' $(words_$*) | grep -o '"[^"]*"' | \
	    grep -oE '^"[^%\\]{1,24}"$$|[a-z]+(_[a-z0-9]+)+' | sed 's/^[^"].*/"&"/' | sort -u; \
	} > $(HERE)/dictionary
	@echo "FUZZ $* for $(FUZZ_SECONDS) s"
	@FUZZ_TARGET=$* FUZZ_SEEDS=$(HERE)/corpus G_SLICE=always-malloc \
	    ASAN_OPTIONS=quarantine_size_mb=32 UBSAN_OPTIONS=print_stacktrace=1 $(FUZZ_BUILD)/fuzzer \
	    -max_total_time=$(FUZZ_SECONDS) -max_len=4096 -timeout=60 -close_fd_mask=1 \
	    -entropic_scale_per_exec_time=1 -dict=$(HERE)/dictionary -artifact_prefix=$(HERE)/ \
	    $(OWN_FLAGS) $(FUZZ_FLAGS) $(HERE)/corpus \
	    < /dev/null 2> $(HERE)/log || { tail -n 60 $(HERE)/log; exit 1; }
	@sed -n 's/^#\([0-9]*\).DONE */$*: \1 inputs, no finding; /p' $(HERE)/log
