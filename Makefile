# `make demo` and `make test` install what is missing, build, and run.

export PATH := $(CURDIR)/.tools/uv/bin:$(PATH):$(CURDIR)/.tools/cmake/bin
LLVM_BIN = $$(scripts/llvm-config --bindir)

# bindgen needs libclang and clang, which a conda-forge LLVM keeps off the system's paths.
WITH_LLVM = CLANG_PATH=$${CLANG_PATH:-$(LLVM_BIN)/clang} \
    LIBCLANG_PATH=$${LIBCLANG_PATH:-$$(scripts/llvm-config --libdir)}

PREFIX ?= /usr/local
TARGET = $(or $(CARGO_TARGET_DIR),target)

.PHONY: demo test test-plugin lint build install uninstall dist setup

demo: build
	$(LLVM_BIN)/opt -load-pass-plugin=$(TARGET)/release/libpebble.so \
	    -passes='pebble-peephole-dsl<stats>' -S corpus/demo.ll

test: build
	@scripts/setup --tests
	uv sync --quiet
	$(WITH_LLVM) Z3=$(CURDIR)/.venv/bin/z3 cargo test --release --locked --quiet
	uv run lit --succinct --verbose --param build=$(abspath $(TARGET))/release tests

test-plugin: build
	uv run lit --succinct --verbose --param build=$(abspath $(TARGET))/release tests/plugin

lint: setup
	cargo fmt --all --check
	cargo fmt --check --manifest-path fuzz/Cargo.toml
	$(WITH_LLVM) cargo clippy --release --locked --all-targets -- --deny warnings
	uv run ruff check
	uv run ruff format --check
	uv run mypy

# Cargo does not know that llvm-plugin depends on the version of LLVM.
build: setup
	@mkdir -p $(TARGET)
	@scripts/llvm-config --version | cmp -s - $(TARGET)/llvm-version || \
	    { cargo clean --release --quiet -p llvm-plugin; scripts/llvm-config --version >$(TARGET)/llvm-version; }
	$(WITH_LLVM) cargo build --release --locked

install uninstall: build
	DESTDIR="$(DESTDIR)" scripts/$@ "$(PREFIX)" $(TARGET)/release

dist: build
	scripts/dist $(TARGET)/release

setup:
	@scripts/setup
