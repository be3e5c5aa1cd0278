# `make` builds build/firedrill. See README.md for the other targets.
ENV := $(or $(realpath .env),$(CURDIR)/.env)
BIN := $(ENV)/bin
CONDA := $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool))))
SPARK := $(or $(realpath .peers),$(CURDIR)/.peers)
JOBS ?= $(shell nproc)
PREFIX ?= $(HOME)/.local

export PATH := $(BIN):$(PATH)
# These let ccache keep precompiled headers, and outlast a new copy of the same compiler.
export CCACHE_COMPILERCHECK := content
export CCACHE_SLOPPINESS := pch_defines,time_macros,include_file_mtime,include_file_ctime

.PHONY: all debug demo test digests fuzz lint format peers bench answers clean
.PHONY: install package check-package conda check-conda

all: build/build.ninja
	@$(BIN)/ninja -C build -j $(JOBS) cli

debug: build/debug/build.ninja
	@$(BIN)/ninja -C build/debug -j $(JOBS) $(or $(TARGETS),cli tests)

demo: all
	build/firedrill run bad-cast

test: build/build.ninja
	@$(BIN)/ninja -C build -j $(JOBS) cli tests
	build/unit_tests
	build/firedrill test scenarios
	$(BIN)/pytest -q tests

digests: all build/sanitized/build.ninja
	@$(BIN)/ninja -C build/sanitized -j $(JOBS) cli
	$(BIN)/python tools/digests.py build/firedrill build/sanitized/firedrill scenarios

# SECONDS is for each target, and TARGETS picks some.
fuzz: build/build.ninja
	@$(BIN)/cmake --build --preset fuzz -j $(JOBS)
	$(BIN)/python tools/fuzz.py --seconds $(or $(SECONDS),600) --jobs $(JOBS) $(TARGETS)

lint: build/build.ninja
	@$(BIN)/ninja --quiet -C build build.ninja
	$(BIN)/python tools/lint.py $(FILES)

format: .env/.ready
	$(BIN)/python tools/lint.py --format $(FILES)

# Checks against real Spark. PEERS picks some of tests/peers/.
PEERS ?= queries docstrings history_server spill calibrate diagnosis
peers: all .peers/.ready
	@set -e; for peer in $(PEERS); do \
	  $(BIN)/python tests/peers/$$peer.py --firedrill build/firedrill --spark $(SPARK); done

# The figures of docs/performance.md. PARTS picks some; see tests/bench/bench.py.
bench: all .peers/.ready
	@$(BIN)/ninja -C build -j $(JOBS) kernel_bench
	$(BIN)/python tests/bench/bench.py --firedrill build/firedrill --peers $(SPARK) --folder build/bench $(PARTS)

answers: .peers/.ready
	JAVA_HOME=$(SPARK)/lib/jvm $(SPARK)/bin/python tests/engine/sql/answer.py record $(FILES)

install: all
	$(BIN)/cmake --install build --prefix "$(PREFIX:~/%=$(HOME)/%)"

package: all
	rm -f build/firedrill-*.tar.gz
	$(BIN)/cpack --config build/CPackConfig.cmake -B build
	rm -rf build/_CPack_Packages

check-package: package
	FIREDRILL_ARCHIVE=$$(echo build/firedrill-*.tar.gz) $(BIN)/pytest -q tests/install

# Builds the last commit, from cold, into the channel build/conda.
conda: build/rattler/.ready
	FIREDRILL_GIT_URL="file://$(CURDIR)" FIREDRILL_GIT_REV=$$(git rev-parse HEAD) PATH="$(CURDIR)/build/rattler/bin:$$PATH" \
	  rattler-build build --recipe packaging/conda --channel conda-forge --output-dir build/conda

check-conda: conda all
	folder=$$(mktemp -d) && trap 'rm -rf "$$folder"' EXIT && \
	$(CONDA) create --yes --quiet --prefix "$$folder/env" --override-channels \
	  --channel "file://$(CURDIR)/build/conda" --channel conda-forge firedrill && \
	FIREDRILL_PREFIX="$$folder/env" $(BIN)/pytest -q tests/install

clean:
	rm -rf build

build/build.ninja: | .env/.ready
	$(BIN)/cmake --preset release -DCMAKE_PREFIX_PATH=$(ENV) --log-level=WARNING

build/debug/build.ninja: | .env/.ready
	$(BIN)/cmake --preset debug -DCMAKE_PREFIX_PATH=$(ENV) --log-level=WARNING

build/sanitized/build.ninja: | .env/.ready
	$(BIN)/cmake --preset sanitized -DCMAKE_PREFIX_PATH=$(ENV) --log-level=WARNING

.env/.ready: environment.yml
	$(if $(CONDA),,$(error firedrill needs micromamba, mamba or conda on PATH: install one and run make again))
	rm -rf .env build
	$(CONDA) env create --yes --quiet --prefix $(CURDIR)/.env --file environment.yml
	touch $@

.peers/.ready: | .env/.ready
	$(CONDA) create --yes --quiet --prefix $(SPARK) --override-channels --channel conda-forge \
	  python=3.12 pyspark=4.1 openjdk=21 pyarrow pandas python-duckdb=1
	touch $@

build/rattler/.ready: | .env/.ready
	$(CONDA) create --yes --quiet --prefix "$(CURDIR)/build/rattler" --override-channels --channel conda-forge rattler-build
	touch $@
