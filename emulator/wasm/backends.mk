# The WebAssembly modules of the backends alacritty, rio and ghostty. They are built from
# crates.io and npm into emulator/wasm/modules, and the next `go build` embeds them.
.PHONY: backends backend-modules lint-backends
BACKENDS_CACHE   = $(TOOLS)/backends
BACKEND_MODULES  = emulator/wasm/modules
BACKEND_LICENSES = $(BACKEND_MODULES)/BACKEND-LICENSES.txt
GHOSTTY_WEB      = $(BACKENDS_CACHE)/npm/node_modules/ghostty-web
WASM_TARGET      = wasm32-unknown-unknown
WASM_SOURCES     = $(wildcard emulator/wasm/guest/Cargo.* emulator/wasm/guest/*/*)

# Without the target in the installed Rust, conda-forge's newest toolchain that has it is used.
ifeq ($(shell test -d "$$(rustc --print target-libdir --target $(WASM_TARGET) 2>/dev/null)" && echo installed),)
WASM_TOOLCHAIN = $(BACKENDS_CACHE)/rust/bin/cargo
WASM_PATH      = PATH='$(dir $(WASM_TOOLCHAIN))':"$$PATH"
endif
WASM_CARGO = cd emulator/wasm/guest && $(WASM_PATH) CARGO_TARGET_DIR='$(BACKENDS_CACHE)/target' cargo

backends: backend-modules
	$(MAKE) build

backend-modules: $(addprefix $(BACKEND_MODULES)/,alacritty.wasm rio.wasm ghostty.wasm) $(BACKEND_LICENSES)
dist: backend-modules

# As with the tools, a machine without npm or a toolchain leaves them out, except in CI.
ifneq ($(CI)$(and $(call have,npm),$(if $(WASM_TOOLCHAIN),$(call have,micromamba),installed)),)
test test-race test-portable: backend-modules
lint: lint-backends
endif

$(BACKENDS_CACHE)/rust/bin/cargo:
	@test -n '$(call have,micromamba)' || { echo 'The backends need Rust: run `rustup target add $(WASM_TARGET)`.' >&2; exit 1; }
	micromamba create --quiet --yes --prefix $(BACKENDS_CACHE)/rust --channel conda-forge rust=1.96 rust-std-$(WASM_TARGET)=1.96 >/dev/null

$(BACKENDS_CACHE)/vendor.stamp: emulator/wasm/guest/Cargo.lock | $(WASM_TOOLCHAIN)
	$(WASM_CARGO) vendor --locked --quiet '$(BACKENDS_CACHE)/vendor'
	touch $@

$(BACKEND_MODULES)/alacritty.wasm $(BACKEND_MODULES)/rio.wasm: $(WASM_SOURCES) $(BACKENDS_CACHE)/vendor.stamp
	$(WASM_CARGO) build --locked --quiet --release --target $(WASM_TARGET)
	cp '$(BACKENDS_CACHE)/target/$(WASM_TARGET)/release/$(@F)' $@

$(BACKENDS_CACHE)/npm.stamp: $(wildcard emulator/wasm/ghostty-web/*.json)
	mkdir -p $(BACKENDS_CACHE)/npm && cp $^ $(BACKENDS_CACHE)/npm
	cd $(BACKENDS_CACHE)/npm && npm ci --silent --ignore-scripts
	touch $@

$(BACKEND_MODULES)/ghostty.wasm: $(BACKENDS_CACHE)/npm.stamp
	cp $(GHOSTTY_WEB)/ghostty-vt.wasm $@

# Cargo prints our own crates with their paths, and a repeated one with (*).
$(BACKEND_LICENSES): emulator/wasm/licenses.sh $(BACKENDS_CACHE)/vendor.stamp $(BACKENDS_CACHE)/npm.stamp
	$(WASM_CARGO) tree --locked --target $(WASM_TARGET) --edges normal,no-proc-macro --prefix none --format '{p}|{l}' >$(BACKENDS_CACHE)/crates.txt
	grep -v -e '(.*)|' -e '(\*)$$' -e '^$$' $(BACKENDS_CACHE)/crates.txt | sort -u | sh $< $(BACKENDS_CACHE)/vendor $(GHOSTTY_WEB) >$(BACKENDS_CACHE)/licenses.txt
	mv $(BACKENDS_CACHE)/licenses.txt $@

lint-backends: $(BACKENDS_CACHE)/vendor.stamp
	$(WASM_CARGO) fmt --check --package abi --package alacritty --package rio --package web-time
	$(WASM_CARGO) clippy --locked --quiet --target $(WASM_TARGET) -- --deny warnings
