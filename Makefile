export PATH := $(CURDIR)/.tools/bin:$(CURDIR)/node_modules/.bin:$(PATH)
export CHECKPOINT_DISABLE := 1

# Through `env`, because make looks simple commands up on the PATH that it started with.
RUN := env
TOOLS := scripts/tools.sh

.PHONY: test test-tools quick lint build pkg launcher wine oracle catalogue protocol docs format demo sandbox bench

## Everything: linters, types, Rust and TypeScript tests, and the end-to-end tests.
test: test-tools lint build
	$(RUN) cargo test --locked
	$(RUN) vitest run --project unit --project e2e
	scripts/launcher.sh test
	scripts/pkg.sh test

# First, because `wasm` may bring another Rust, which would compile again what `lint` has compiled.
test-tools:
	@$(TOOLS) packages wasm terraform tofu old-terraform providers node22 cdk-clis bsdtar chromium firefox python mingw

## The tests that need neither Terraform nor a browser.
quick: build
	@$(TOOLS) rust
	scripts/pkg.sh check
	$(RUN) cargo test --locked --quiet
	$(RUN) vitest run --project unit

lint:
	@$(TOOLS) packages rust shellcheck actionlint
	scripts/pkg.sh check
	scripts/launcher.sh check
	$(RUN) node --import tsx scripts/generate.ts check
	$(RUN) node --import tsx scripts/boundaries.ts
	cd ts/provider/protocol && buf generate --output $(CURDIR)/target && diff plugin.generated.ts $(CURDIR)/target
	$(RUN) cargo fmt --check
	$(RUN) rustfmt --check --edition 2024 fuzz/fuzz_targets/*.rs
	$(RUN) cargo clippy --locked --all-targets -- --deny warnings
	$(RUN) prettier --check --log-level warn .
	$(RUN) eslint .
	$(RUN) tsc --noEmit
	$(RUN) shellcheck scripts/*.sh .ci/run
	$(RUN) actionlint $(wildcard .github/workflows/*.yml examples/*/.github/workflows/*.yml)

build:
	@$(TOOLS) packages
	npm run --silent build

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

format:
	$(RUN) cargo fmt
	$(RUN) rustfmt --edition 2024 fuzz/fuzz_targets/*.rs
	$(RUN) prettier --write --log-level warn .
