export PATH := $(CURDIR)/.tools/bin:$(CURDIR)/node_modules/.bin:$(PATH)
export CHECKPOINT_DISABLE := 1

# Through `env`, because make looks simple commands up on the PATH that it started with.
RUN := env
TOOLS := scripts/tools.sh
SIDE_BY_SIDE := --jobs --no-print-directory
FUZZ_TARGETS := fuzz/fuzz_targets/*.rs
# Clippy takes the compiler's place, as it does in `cargo clippy`, so one build serves its lints and the tests.
CLIPPY_TEST := RUSTC_WORKSPACE_WRAPPER=clippy-driver cargo test --locked --quiet --profile bench --lib

.PHONY: test quick lint build pkg launcher wine oracle catalogue protocol docs format demo sandbox bench
.PHONY: packages rust linters conda-tools debian-tools cdk-tools
.PHONY: lint-rust lint-node lint-scripts fresh-pkg test-rust test-unit test-node compile-wasm test-wasm test-launcher

## Everything: linters, types, Rust and TypeScript tests, and the end-to-end tests.
test:
	@$(MAKE) $(SIDE_BY_SIDE) RUST=wasm FIRST="lint-node lint-scripts" lint test-rust test-wasm test-node test-launcher

## The tests that need neither Terraform nor a browser.
quick:
	@$(MAKE) $(SIDE_BY_SIDE) fresh-pkg test-rust test-unit

lint: fresh-pkg lint-rust lint-node lint-scripts

build: packages
	npm run --silent build

# Tools. Each package manager gets one job at a time.

# `wasm` may bring another Rust, so a run that needs it asks for it before anything is compiled.
RUST := rust

packages:
	@$(TOOLS) packages

rust:
	@$(TOOLS) $(RUST)

linters: rust
	@$(TOOLS) shellcheck actionlint

conda-tools: linters
	@$(TOOLS) terraform tofu old-terraform providers node22 bsdtar

debian-tools:
	@$(TOOLS) chromium firefox mingw

cdk-tools: packages
	@$(TOOLS) cdk-clis python

# The steps of `test`, `quick` and `lint`.

fresh-pkg:
	scripts/pkg.sh check

lint-rust: rust
	$(RUN) cargo fmt --all --check
	$(RUN) rustfmt --check --edition 2024 $(FUZZ_TARGETS)
	$(RUN) $(CLIPPY_TEST) --no-run

# TypeScript 7 checks the source. The scripts need the API of 6, which is also what `init` gives users.
lint-node: packages
	node_modules/@typescript/native/bin/tsc --noEmit
	$(RUN) oxlint
	$(RUN) oxlint --type-aware --ignore-pattern '*.test.ts' ts scripts bench
	$(RUN) oxfmt --check
	$(RUN) node --import tsx scripts/boundaries.ts
	$(RUN) node --import tsx scripts/generate.ts check
	cd ts/provider/protocol && buf generate --output $(CURDIR)/target && diff plugin.generated.ts $(CURDIR)/target

lint-scripts: linters
	scripts/launcher.sh check
	$(RUN) shellcheck scripts/*.sh .ci/run
	$(RUN) actionlint $(wildcard .github/workflows/*.yml examples/*/.github/workflows/*.yml)

test-rust: rust
	$(RUN) $(CLIPPY_TEST)

test-unit: build
	$(RUN) vitest run --project unit

# In `test` it waits for the short linters, which then fail early. It yields to Rust, whose steps follow
# one another and would otherwise end last, on one core.
test-node: $(FIRST) build conda-tools debian-tools cdk-tools
	$(RUN) nice -n 5 vitest run --project unit --project e2e

# Other bytes than those of pkg/ are tested, which takes the tools.
test-wasm: compile-wasm build conda-tools cdk-tools
	scripts/pkg.sh test

# Cargo runs one build at a time in a folder, and the short one should come first.
compile-wasm: lint-rust
	scripts/pkg.sh compile

test-launcher: debian-tools
	scripts/launcher.sh test

## Deploys examples/docker to a stand-in for Coder, shows whom a change would hurt, and rolls it out. It needs no Rust.
demo:
	@$(TOOLS) packages terraform cdktf-node cdk-clis
	npm run --silent build -- provider cdktf cli
	@$(RUN) node --import tsx scripts/demo.ts

## Serves a stand-in for Coder and prints its URL and token. ARGS=--help lists its options.
sandbox:
	@$(TOOLS) packages >&2
	@$(RUN) node --import tsx ts/sandbox/main.ts $(ARGS)

## Prints the figures of docs/benchmarks.md. ARGS names the ones to run; CODERD_PROVIDER is the official provider's binary.
bench: build
	@$(TOOLS) terraform providers chromium
	@$(RUN) node --import tsx bench/main.ts $(ARGS)

## Rebuilds the committed wasm, and what is generated from its tables, after a change to src/.
pkg:
	@$(TOOLS) packages wasm
	scripts/pkg.sh build
	$(RUN) UPDATE_EXPECT=1 $(CLIPPY_TEST) the_copy_of_the_tables
	$(RUN) node --import tsx scripts/generate.ts

## Rebuilds the committed launcher for Windows.
launcher:
	@$(TOOLS) mingw
	scripts/launcher.sh build

## Runs the launcher, the provider and the command line as Windows programs, under Wine.
wine: build
	@$(TOOLS) wine terraform providers
	$(RUN) vitest run --project wine

## Compares our outcomes with Terraform's plans for many generated pairs of templates. ARGS=--help lists its options.
oracle:
	@$(TOOLS) packages terraform providers
	@$(RUN) node --import tsx tests/oracle/run.ts $(ARGS)

## Compares the catalogue with the real aws, docker and kubernetes providers. It needs Linux.
catalogue:
	@$(TOOLS) packages terraform cloud-providers
	$(RUN) vitest run --project catalogue

## Generates the provider's wire types after a change to plugin.proto.
protocol:
	@$(TOOLS) packages
	cd ts/provider/protocol && buf generate

## Generates the reference pages after a change to the constructs' doc comments, the commands or the schema.
docs:
	@$(TOOLS) packages
	$(RUN) node --import tsx scripts/construct-docs.ts >docs/constructs.md
	$(RUN) node --import tsx scripts/reference.ts
	$(RUN) node --import tsx scripts/own-file-schema.ts

format:
	$(RUN) cargo fmt --all
	$(RUN) rustfmt --edition 2024 $(FUZZ_TARGETS)
	$(RUN) oxfmt
