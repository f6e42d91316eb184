# `make demo` and `make test` install what is missing, build, and run.

export PATH := $(CURDIR)/.tools/uv/bin:$(PATH):$(CURDIR)/.tools/cmake/bin
LLVM_BIN = $$(scripts/llvm-config --bindir)

# bindgen needs libclang and clang, which a conda-forge LLVM keeps off the system's paths.
WITH_LLVM = CLANG_PATH=$${CLANG_PATH:-$(LLVM_BIN)/clang} \
    LIBCLANG_PATH=$${LIBCLANG_PATH:-$$(scripts/llvm-config --libdir)}

PREFIX ?= /usr/local

.PHONY: demo test lint build install uninstall dist setup

demo: build
	$(LLVM_BIN)/opt -load-pass-plugin=target/release/libpebble.so \
	    -passes='pebble-peephole-dsl<stats>' -S corpus/demo.ll

test: build
	@scripts/setup --tests
	uv sync --quiet
	$(WITH_LLVM) Z3=$(CURDIR)/.venv/bin/z3 cargo test --release --locked --quiet
	uv run lit --succinct --verbose tests

lint: setup
	cargo fmt --all --check
	cargo fmt --check --manifest-path fuzz/Cargo.toml
	$(WITH_LLVM) cargo clippy --release --locked --all-targets -- --deny warnings
	uv run ruff check
	uv run ruff format --check
	uv run mypy

build: setup
	$(WITH_LLVM) cargo build --release --locked

install uninstall: build
	DESTDIR="$(DESTDIR)" scripts/$@ "$(PREFIX)" target/release

dist: build
	scripts/dist target/release

setup:
	@scripts/setup
