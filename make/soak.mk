# make soak       check every invariant on SEEDS random scenarios from seed FIRST, on all cores or
#                 on CORES; SANITIZE=1 does so under ASan and UBSan

SEEDS ?= 100000
FIRST ?= 0

SOAK_SOURCES := $(filter-out %_test.c,$(filter tests/soak/%,$(TEST_SOURCES))) \
                tests/support/draw.c tests/support/thread_ranks.c
SOAK_OBJECTS := $(SOAK_SOURCES:%.c=$(BUILD)/obj/%.o)

.PHONY: soak

soak: $(BUILD)/soak $(BUILD)/ibfab
	$(BUILD)/soak --seeds $(SEEDS) --first $(FIRST) $(if $(CORES),--cores $(CORES))

$(BUILD)/soak: $(SOAK_OBJECTS) $(filter-out %/tools/main.o,$(OBJECTS))
	@echo "LD $@"
	@$(CC) $(CFLAGS) -o $@ $^ $(LINK)

-include $(BUILD)/obj/tests/soak/main.d
