# make            build build/ibfab
# make MPI=1      the same with Open MPI, for `mpirun -n 4 build/ibfab run ...`
# make deps       install missing packages (Debian, Ubuntu); no other target installs anything
# make demo       run an example scenario
# make test       run the tests; SANITIZE=1 runs them under ASan and UBSan
# make lint       check formatting, clang-tidy, the direction of includes and the page's JavaScript
# make install    install under PREFIX (/usr/local) and DESTDIR; `make uninstall` undoes it
# make deb        build a Debian package, build/ibfab_VERSION_ARCH.deb (see docs/install.md)
# make bench      measure speed and memory (see docs/performance.md)
# make fuzz, make soak, make coverage: the long checks (see docs/extending.md)

LIBRARIES := gio-2.0 libpcap libcgraph libgvc yaml-0.1 jansson libdeflate libedit

ifdef SANITIZE
BUILD ?= build/sanitize
CFLAGS ?= -O1 -g1 -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all \
          -static-libasan -static-libubsan
else
BUILD ?= build
CFLAGS ?= -O3 -g -flto=auto
endif

CLUSTER := $(if $(MPI),mpi,none)

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla \
            $(if $(WERROR),-Werror)

# Asked for at first use, so that `make deps demo` sees the packages that it has just installed.
INCLUDES = $(eval INCLUDES := \
    $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(LIBRARIES))))$(INCLUDES)
COMPILE = -std=c17 -D_GNU_SOURCE -I. $(INCLUDES) $(CPPFLAGS) $(WARNINGS)
LINK = -Wl,-z,relro,-z,now $(LDFLAGS) $(shell pkg-config --libs $(LIBRARIES)) -lcsv -lmetis -lm \
       $(if $(MPI),$(shell pkg-config --libs ompi-c))
# The analyser's full budget of paths for each function would make linting take three times as long.
TIDY_FLAGS := -fno-caret-diagnostics -Wreserved-identifier -Wno-reserved-macro-identifier \
              -Xclang -analyzer-config -Xclang max-nodes=8000
NPM := npm --prefix tools/report --loglevel error

SOURCES := $(sort $(shell find sim models tools -name '*.c'))
TEST_SOURCES := $(sort $(shell find tests -name '*.c'))
HEADERS := $(sort $(shell find sim models tools tests -name '*.h'))
EMBEDDED := $(addprefix $(BUILD)/obj/,$(addsuffix _files.o,page host_profile switch_profile example))
LINKED := $(filter-out tools/run/cluster_%,$(SOURCES)) tools/run/cluster_$(CLUSTER).c
OBJECTS := $(LINKED:%.c=$(BUILD)/obj/%.o) $(EMBEDDED)
TEST_OBJECTS := $(patsubst %.c,$(BUILD)/obj/%.o,$(filter-out %/main.c,$(TEST_SOURCES)))
TIDY := $(addprefix tidy/,$(SOURCES) $(TEST_SOURCES))

.PHONY: all deps demo test lint format bench clean $(TIDY)

all: $(BUILD)/ibfab

$(BUILD)/ibfab: $(OBJECTS)
	@echo "LD $@"
	@$(CC) $(CFLAGS) -o $@ $^ $(LINK)

$(BUILD)/run-tests: $(TEST_OBJECTS) $(filter-out %/tools/main.o,$(OBJECTS))
	@echo "LD $@"
	@$(CC) $(CFLAGS) -o $@ $^ $(LINK) $(shell pkg-config --libs check)

# The tests' own code is not worth optimising.
$(TEST_OBJECTS): TEST_FLAGS := -O0 -fno-lto

$(BUILD)/obj/%.o: %.c Makefile | $(filter deps,$(MAKECMDGOALS))
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(CC) $(COMPILE) $(CFLAGS) $(TEST_FLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/obj/tools/run/cluster_mpi.o tidy/tools/run/cluster_mpi.c: CPPFLAGS += \
    $(patsubst -I%,-isystem %,$(shell pkg-config --cflags ompi-c))

# Made anew whenever MPI is turned on or off, so that the program is linked again.
$(BUILD)/obj/tools/run/cluster_$(CLUSTER).o: $(BUILD)/obj/with-$(CLUSTER)
$(BUILD)/obj/with-%:
	@mkdir -p $(@D) && rm -f $(@D)/with-* && touch $@

$(BUILD)/obj/page_files.o: $(wildcard tools/report/page/*)
$(BUILD)/obj/host_profile_files.o: $(wildcard profiles/hosts/*.yaml)
$(BUILD)/obj/switch_profile_files.o: $(wildcard profiles/switches/*.yaml)
$(BUILD)/obj/example_files.o: scripts/route-suite \
    $(filter $(addprefix %.,yaml csv conf txt json dot net topo md svg), \
        $(shell find scenarios topologies docs/lessons -type f))
$(EMBEDDED): $(BUILD)/obj/%.o: tools/embedded.h scripts/embed | $(filter deps,$(MAKECMDGOALS))
	@mkdir -p $(@D)
	@echo "EMBED $*"
	@scripts/embed $* $(sort $(filter-out %.h scripts/embed,$^)) > $(@:.o=.c)
	@$(CC) $(COMPILE) $(CFLAGS) -c -o $@ $(@:.o=.c)

deps:
	scripts/install-packages $(filter test lint bench fuzz coverage deb,$(MAKECMDGOALS)) \
	    $(if $(MPI),mpi)
	$(if $(filter lint,$(MAKECMDGOALS)),$(NPM) ci --ignore-scripts --no-audit --no-fund)

demo: $(BUILD)/ibfab
	$(BUILD)/ibfab run scenarios/examples/first-run.yaml

test: $(BUILD)/ibfab $(BUILD)/run-tests
	IBFAB=$(abspath $(BUILD)/ibfab) $(BUILD)/run-tests

lint: $(TIDY) | $(filter deps,$(MAKECMDGOALS))
	@clang-format --dry-run -Werror $(SOURCES) $(TEST_SOURCES) $(HEADERS)
	scripts/check-includes
	shellcheck .ci/run scripts/*
	$(NPM) run lint

$(TIDY): tidy/%: | $(filter deps,$(MAKECMDGOALS))
	@echo "TIDY $*"
	@clang-tidy --quiet $* -- $(COMPILE) $(TIDY_FLAGS)

format:
	@clang-format -i $(SOURCES) $(TEST_SOURCES) $(HEADERS)
	@$(if $(wildcard tools/report/node_modules),$(NPM) run format)

bench: $(BUILD)/ibfab
	scripts/bench $(BUILD)/ibfab

clean:
	rm -rf build

include $(wildcard make/*.mk)

-include $(OBJECTS:.o=.d) $(TEST_OBJECTS:.o=.d)
