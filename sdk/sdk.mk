# The libraries for other languages, and the packages. A machine without Python
# or Node leaves out what needs them.
.PHONY: node test-python test-node lint-python lint-node dist test-dist

test: $(if $(call have,python3),test-python) $(if $(call have,npm),test-node)
lint: lint-python lint-node

test-python: $(TOOLS)/python/installed build
	TUI_TEST_BIN='$(abspath bin/tui-test)' PYTHONPATH='$(abspath sdk/python)' $(<D)/bin/python -m pytest -q

lint-python: $(TOOLS)/python/installed
	$(TOOLS)/python/bin/mypy
	$(TOOLS)/python/bin/ruff format --check --quiet sdk/python

sdk/node/node_modules/.package-lock.json: sdk/node/package-lock.json
	cd sdk/node && npm ci --silent

node: sdk/node/node_modules/.package-lock.json
	cd sdk/node && npm run --silent build

test-node: node build
	cd sdk/node && TUI_TEST_BIN='$(abspath bin/tui-test)' npm test --silent

lint-node: node
	cd sdk/node && npm run --silent lint

# TARGETS narrows it, as in `make dist TARGETS=linux/amd64`.
dist: node $(TOOLS)/python/installed
	go run ./packaging -python $(TOOLS)/python/bin/python $(TARGETS)

test-dist: TARGETS = $(shell go env GOOS)/$(shell go env GOARCH)
test-dist: dist
	sh packaging/check.sh

# Each library's tests drive a program that has a semantic tree.
test-python test-node test-rust: | $(TOOLS)/bin/termwright-probe $(TOOLS)/bin/textual-form
