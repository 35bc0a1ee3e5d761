# make install, make uninstall and make deb; see docs/install.md.

PREFIX ?= /usr/local
# Not every shell expands the ~ in PREFIX=~/.local.
override PREFIX := $(patsubst ~/%,$(HOME)/%,$(PREFIX))

# Quoted, as either may hold spaces.
INSTALLED = "$(DESTDIR)$(PREFIX)"
INSTALLED_MANUAL = $(INSTALLED)/share/man/man1/ibfab.1
INSTALLED_COMPLETION = $(INSTALLED)/share/bash-completion/completions/ibfab
INSTALLED_DATA = $(INSTALLED)/share/ibfab
INSTALLED_DOCS = $(INSTALLED)/share/doc/ibfab

# The pages keep their layout, and the files that they link to, so that the links hold.
DOC_FILES = README.md LICENSE $(wildcard scenarios/validation/*.yaml profiles/*/*.yaml) \
            $(filter %.md %.svg %.png,$(shell find docs -type f))

.PHONY: install uninstall deb

install: $(BUILD)/ibfab
	install -D -m 755 $< $(INSTALLED)/bin/ibfab
	install -D -m 644 packaging/completion.bash $(INSTALLED_COMPLETION)
	install -D -m 644 /dev/null $(INSTALLED_MANUAL)
	scripts/manual-page $< "$(PREFIX)" > $(INSTALLED_MANUAL)
	install -D -m 644 /dev/null $(INSTALLED_DATA)/scenario.schema.json
	$< keys --schema > $(INSTALLED_DATA)/scenario.schema.json
	@for file in $(DOC_FILES); do install -D -m 644 $$file $(INSTALLED_DOCS)/$$file || exit; done

uninstall:
	rm -f $(INSTALLED)/bin/ibfab $(INSTALLED_COMPLETION) $(INSTALLED_MANUAL)
	rm -rf $(INSTALLED_DATA) $(INSTALLED_DOCS)

deb: $(BUILD)/ibfab
	scripts/build-deb $(BUILD) $(BUILD)
