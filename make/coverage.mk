# make coverage   run the tests, print each folder's line coverage, write build/coverage/html/, and
#                 fail if sim/ or models/ is below COVERAGE_FLOOR per cent

COVERAGE_FLOOR := 90
COVERAGE := build/coverage
# gcov works out most counts from a few, so one that threads lose in a race spoils others.
COVERAGE_FLAGS := -O1 --coverage -fprofile-update=atomic -fprofile-exclude-files=^tests/ \
                  -include tests/support/coverage.h

.PHONY: coverage coverage-report

# Each process adds its counts to the same files as it ends: Check's forks, and ibfab as a child.
# Where a test has filled the disk, gcov's complaint must stay out of ibfab's standard error.
coverage: | $(filter deps,$(MAKECMDGOALS))
	@mkdir -p $(COVERAGE) && find $(COVERAGE) -name '*.gcda' -delete
	@GCOV_ERROR_FILE=/dev/null $(MAKE) --no-print-directory test \
	    BUILD=$(COVERAGE) CFLAGS="$(COVERAGE_FLAGS)"
	@$(MAKE) --no-print-directory coverage-report

# Notes left by sources that have since moved would draw a page of warnings each.
coverage-report:
	@rm -f $(filter-out $(patsubst %.c,$(COVERAGE)/obj/%.gcno,$(LINKED) $(TEST_SOURCES)), \
	    $(shell find $(COVERAGE)/obj -mindepth 2 -name '*.gcno'))
	@mkdir -p $(COVERAGE)/html
	@gcovr $(COVERAGE)/obj --filter '(sim|models|tools)/' --csv $(COVERAGE)/files.csv \
	    --html-details $(COVERAGE)/html/index.html --html-title "ibfab's tests"
	@echo "Line by line: $(COVERAGE)/html/index.html"
	@scripts/check-coverage $(COVERAGE)/files.csv $(COVERAGE_FLOOR) sim models
