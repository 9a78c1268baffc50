# Everything that these targets download or build for themselves goes under .cache.
BINDIR ?= $(HOME)/.local/bin
TOOLS  := $(abspath .cache/tools)
export CGO_ENABLED = 0
# Tests then share compiled packages with `make build`, and with other checkouts.
export GOFLAGS := $(shell go env GOFLAGS) -trimpath
# Without this tag urfave/cli links text/template, which adds 3.4 MB to the binary.
BUILD_TAGS := urfave_cli_no_template
# The linter's cache holds absolute paths, so one shared between checkouts reports on files that are gone.
export GOLANGCI_LINT_CACHE = $(abspath .cache/golangci-lint)

.PHONY: build generate install demo test test-race test-non-root test-portable test-wine soak lint cross bench images tools clean

GO_BUILD = go build -tags $(BUILD_TAGS) -trimpath -ldflags='-s -w'
build:
	$(GO_BUILD) -o bin/tui-test-engine ./cmd/tui-test
	$(GO_BUILD) -o bin/tui-test ./cmd/tui-test-client

install: build
	mkdir -p '$(BINDIR)'
	install bin/tui-test-engine bin/tui-test '$(BINDIR)'

demo: install
	sh examples/hello.sh '$(BINDIR)/tui-test'

# gotestsum runs `go test`, then counts the skipped tests and gives the reason for each.
GOTESTSUM = $(TOOLS)/bin/gotestsum --format pkgname --format-hide-empty-pkg
PACKAGES = ./...
test test-race test-non-root: $(TOOLS)/bin/gotestsum

test: tools
	$(GOTESTSUM) -- -timeout 30m $(PACKAGES)
	go test -tags $(BUILD_TAGS) ./internal/frontend/cli ./internal/frontend/cli/tools

# Needs a C compiler, for the race detector's runtime.
test-race: tools
	sh testprograms/race/test.sh $(GOTESTSUM) -- -race $(PACKAGES)

# For root, whom file permissions do not restrict: runs the Go tests that need only system programs as nobody.
test-non-root:
	sh testprograms/non-root/test.sh $(GOTESTSUM) --hide-summary skipped -- $(PACKAGES)

# What holds on macOS and Windows too: see docs/platforms.md.
test-portable:
	go test -run TestPortable ./cmd/tui-test
	go test ./emulator/... ./internal/sys/paths ./internal/format/keys ./internal/sys/ipc ./internal/screen/locator ./internal/sys/pty

test-wine:
	sh testprograms/wine/test.sh

lint: tools $(TOOLS)/bin/golangci-lint
	$(TOOLS)/bin/golangci-lint run ./...
	cd testprograms/bubbletea && $(TOOLS)/bin/golangci-lint run ./...
	$(TOOLS)/python/bin/ruff check .

soak: tools
	$(MAKE) $(TOOLS)/bin/late-ratatui
	go test ./internal/engine -run TestLateErrors -late 334 -timeout 2h -count 1
	go test ./cmd/tui-test -run TestSoak -soak 2000 -timeout 2h -count 1

# What follows from the declarations: the libraries' types, the command reference and the schemas.
generate:
	go run ./sdk/generate
	go test ./internal/frontend/cli -run TestReference -update
	go test ./internal/ptywright -run TestSchemas -update

CROSS_TARGETS = $(foreach os,linux darwin windows,$(os)/amd64 $(os)/arm64)
cross:
	for target in $(CROSS_TARGETS); do GOOS=$${target%/*} GOARCH=$${target#*/} go vet ./... || exit; done

bench: tools
	for part in $(filter-out bench/harness/,$(wildcard bench/*/)); do \
		start=$$(date +%s); go run ./$$part || exit; echo "$$part took $$(($$(date +%s) - start)) s"; \
	done

images: build
	bin/tui-test test --record docs/images/demo.tui

clean:
	rm -rf bin dist .cache $(BACKEND_MODULES)/*

include testprograms/tools.mk
include testprograms/coverage/coverage.mk
include emulator/wasm/backends.mk
include sdk/sdk.mk
include sdk/rust/rust.mk
