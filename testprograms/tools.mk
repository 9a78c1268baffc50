# The programs that the tests drive. A test whose program is missing is skipped,
# or with CI set fails, so a machine without Python, Node or micromamba leaves those out.
have = $(shell command -v $(1) 2>/dev/null)

tools: $(TOOLS)/bin/bubbletea-list
tools: $(if $(call have,python3),$(TOOLS)/bin/textual-app)
tools: $(if $(call have,npm),$(TOOLS)/bin/ink-app)
tools: $(if $(call have,python3),$(addprefix $(TOOLS)/bin/,textual-form termwright-probe mcp-python))
tools: $(if $(call have,npm),$(TOOLS)/bin/mcp-node $(TOOLS)/bin/web-terminal)
tools: $(if $(call have,micromamba),$(TOOLS)/shells/bin/nu)

tools: $(if $(call have,micromamba),$(addprefix $(TOOLS)/bin/,lazygit hx btop))
tools: $(if $(call have,python3),$(TOOLS)/bin/dooit)

# $(call launcher,COMMAND) writes the target as a script that runs COMMAND.
launcher = mkdir -p $(@D) && printf '\#!/bin/sh\nexec %s "$$@"\n' '$(1)' >$@ && chmod +x $@

$(TOOLS)/bin/bubbletea-list: $(wildcard testprograms/bubbletea/*)
	cd testprograms/bubbletea && go build -o $@ .

$(TOOLS)/python/installed: testprograms/requirements.txt
	python3 -m venv $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check -r $<
	touch $@

$(TOOLS)/bin/textual-app: testprograms/textual/app.py $(TOOLS)/python/installed
	cp $< $(TOOLS)/python/textual_app.py
	$(call launcher,"$(TOOLS)/python/bin/python" "$(TOOLS)/python/textual_app.py")

$(TOOLS)/bin/ink-app: $(wildcard testprograms/ink/*.*)
	mkdir -p $(TOOLS)/ink && cp $^ $(TOOLS)/ink
	cd $(TOOLS)/ink && npm ci --silent
	$(call launcher,node "$(TOOLS)/ink/app.mjs")

$(TOOLS)/bin/textual-form: testprograms/textual/form.py $(TOOLS)/python/installed
	cp $< $(TOOLS)/python/textual_form.py
	$(call launcher,"$(TOOLS)/python/bin/python" "$(TOOLS)/python/textual_form.py")

$(TOOLS)/bin/termwright-probe: $(TOOLS)/python/installed
	$(call launcher,"$(TOOLS)/python/bin/python" -m termwright_probe --)

$(TOOLS)/bin/mcp-python: testprograms/mcp/client.py $(TOOLS)/python/installed
	cp $< $(TOOLS)/python/mcp_client.py
	$(call launcher,"$(TOOLS)/python/bin/python" "$(TOOLS)/python/mcp_client.py")

$(TOOLS)/bin/mcp-node: testprograms/mcp/client.mjs $(wildcard testprograms/mcp/*.json)
	mkdir -p $(TOOLS)/mcp && cp $^ $(TOOLS)/mcp
	cd $(TOOLS)/mcp && npm ci --silent
	$(call launcher,node "$(TOOLS)/mcp/client.mjs")

$(TOOLS)/bin/web-terminal: $(wildcard testprograms/web/*.*)
	mkdir -p $(TOOLS)/web && cp $^ $(TOOLS)/web
	cd $(TOOLS)/web && npm ci --silent
	$(call launcher,node "$(TOOLS)/web/server.mjs")

$(TOOLS)/bin/dooit: $(TOOLS)/python/installed
	$(call launcher,"$(TOOLS)/python/bin/dooit")

# Debian 12 has no lazygit or helix, and an older btop.
$(TOOLS)/apps/bin/lazygit:
	micromamba create --quiet --yes --prefix $(TOOLS)/apps --channel conda-forge lazygit=0.62.1 helix=25.07.1 btop=1.4.5 >/dev/null

$(addprefix $(TOOLS)/bin/,lazygit hx btop): | $(TOOLS)/apps/bin/lazygit
	$(call launcher,"$(TOOLS)/apps/bin/$(@F)")

# Debian has none of these three: its fish is version 3.
$(TOOLS)/shells/bin/nu:
	micromamba create --quiet --yes --prefix $(TOOLS)/shells --channel conda-forge 'fish>=4' nushell powershell >/dev/null

# Compiled here, because the linter reads only the export data of Go releases up to the one that built it.
LINT_VERSION = 2.16.0
$(TOOLS)/bin/golangci-lint: $(TOOLS)/golangci-lint-$(LINT_VERSION)/golangci-lint
	mkdir -p $(@D) && ln -f $< $@

$(TOOLS)/golangci-lint-$(LINT_VERSION)/golangci-lint:
	GOBIN=$(@D) go install -ldflags='-s -w' github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(LINT_VERSION)

GOTESTSUM_VERSION = 1.13.0
$(TOOLS)/bin/gotestsum: $(TOOLS)/gotestsum-$(GOTESTSUM_VERSION)/gotestsum
	mkdir -p $(@D) && ln -f $< $@

$(TOOLS)/gotestsum-$(GOTESTSUM_VERSION)/gotestsum:
	GOBIN=$(@D) go install gotest.tools/gotestsum@v$(GOTESTSUM_VERSION)

# conda-forge's sshd runs without the system user and service that Debian's package adds.
tools: $(if $(call have,micromamba),$(addprefix $(TOOLS)/bin/,sshd starship oh-my-posh))
$(TOOLS)/prompts/bin/sshd:
	micromamba create --quiet --yes --prefix $(TOOLS)/prompts --channel conda-forge openssh starship oh-my-posh >/dev/null

$(addprefix $(TOOLS)/bin/,sshd starship oh-my-posh): $(TOOLS)/prompts/bin/sshd
	$(call launcher,"$(TOOLS)/prompts/bin/$(@F)")

tools: $(if $(call have,apt-get),$(TOOLS)/bin/private-sudo)
$(TOOLS)/bin/private-sudo: testprograms/sudo.sh
	mkdir -p $(TOOLS)/sudo && cp $< $(TOOLS)/sudo
	cd $(TOOLS)/sudo && apt-get download -qq sudo 2>/dev/null && dpkg -x sudo_*.deb . && rm sudo_*.deb
	$(call launcher,sh "$(TOOLS)/sudo/sudo.sh" "$(TOOLS)/sudo")

# Programs that report an error some time after a key. Only `make soak` needs the ratatui one.
tools: $(TOOLS)/bin/late-bubbletea $(if $(call have,python3),$(TOOLS)/bin/late-python) $(if $(call have,npm),$(TOOLS)/bin/late-ink)
$(TOOLS)/bin/late-bubbletea: testprograms/bubbletea/late/main.go
	cd testprograms/bubbletea && go build -o $@ ./late
$(TOOLS)/bin/late-python: testprograms/late/late.py $(TOOLS)/python/installed
	cp $< $(TOOLS)/python/late.py
	$(call launcher,"$(TOOLS)/python/bin/python" "$(TOOLS)/python/late.py")
$(TOOLS)/bin/late-ink: $(TOOLS)/bin/ink-app
	$(call launcher,node "$(TOOLS)/ink/late.mjs")
$(TOOLS)/bin/late-ratatui: $(wildcard testprograms/ratatui/*.*)
	cd testprograms/ratatui && CARGO_TARGET_DIR='$(TOOLS)/ratatui' cargo build --locked --quiet
	cp $(TOOLS)/ratatui/debug/late-ratatui $@

# Programs with seeded defects, for explore.
tools: $(TOOLS)/bin/seeded-bubbletea $(if $(call have,python3),$(addprefix $(TOOLS)/bin/seeded-,curses textual)) $(if $(call have,npm),$(TOOLS)/bin/seeded-ink)
$(TOOLS)/bin/seeded-bubbletea: testprograms/bubbletea/seeded/main.go
	cd testprograms/bubbletea && go build -o $@ ./seeded
$(TOOLS)/bin/seeded-curses: testprograms/seeded/todo.py $(TOOLS)/python/installed
	cp $< $(TOOLS)/python/seeded_todo.py
	$(call launcher,"$(TOOLS)/python/bin/python" "$(TOOLS)/python/seeded_todo.py")
$(TOOLS)/bin/seeded-textual: testprograms/seeded/contacts.py $(TOOLS)/python/installed
	cp $< $(TOOLS)/python/seeded_contacts.py
	$(call launcher,"$(TOOLS)/python/bin/python" "$(TOOLS)/python/seeded_contacts.py")
$(TOOLS)/bin/seeded-ink: $(TOOLS)/bin/ink-app
	$(call launcher,node "$(TOOLS)/ink/seeded.mjs")
