# A thin door to CMake. Every target first creates .env/ from environment.yml.
PREFIX ?= /usr/local
BUILD ?= build
CMAKE_FLAGS ?=
BENCH_FLAGS ?=
FUZZ_SECONDS ?= 60
PYTEST_FLAGS ?= -n auto
MATRIX ?= 1.14.6 $(basename $(notdir $(wildcard tests/matrix/*.yml)))

ENV := $(CURDIR)/.env
STAGE := $(abspath $(BUILD))/prefix
# Often these are shell functions, which leave the program's path in a variable.
CONDA := $(firstword $(foreach tool,micromamba mamba conda $(MAMBA_EXE) $(CONDA_EXE),\
           $(shell command -v $(tool) >/dev/null && echo $(tool))))
# $(call create,FOLDER,FILE). `env create` differs between the tools and their releases: some lack
# --yes, and some take "nodefaults" for a channel. Plain `create` is the same in all, so it is
# given the lines below "dependencies:".
create = sed -n '/^dependencies:/,$$s/^ *- *\([^ ]*\).*/\1/p' $(2) | \
  xargs $(CONDA) create --yes --override-channels --channel conda-forge --prefix "$(CURDIR)/$(1)" \
  >/dev/null && cp $(2) $(1)/environment.yml
export PATH := $(ENV)/bin:$(PATH)

.PHONY: all env configure stage install package conda-package demo
.PHONY: test test-matrix test-install units fuzz bench lint clean
all: configure
	@cmake --build "$(BUILD)" -- $$(test -t 1 || echo --quiet)

# Compared by content: a checkout changes the file's time, and re-creating takes a minute. An
# environment holds its own path, so one that was moved or copied is made anew too.
env:
	@test $(words $(CURDIR)) = 1 || { echo "Conda's packages do not work below a path with a space: move this checkout. PREFIX may have one." >&2; exit 1; }
	@cmp -s environment.yml .env/environment.yml && \
	  grep -qsF "$(realpath .env)" .env/lib/pkgconfig/glib-2.0.pc || { \
	  test -n "$(CONDA)" || { echo "DaYu takes its libraries from conda-forge: install micromamba, mamba or conda, and put it on PATH." >&2; \
	    echo "To build with libraries of your own, see docs/install.md." >&2; exit 1; }; \
	  echo "Creating .env with $(CONDA), once; this downloads from conda-forge"; \
	  rm -rf .env "$(BUILD)/CMakeCache.txt" && \
	  $(call create,.env,environment.yml); }

configure: env
	@cmake -S . -B "$(BUILD)" -G Ninja -DCMAKE_PREFIX_PATH="$(ENV)" $(CMAKE_FLAGS) >/dev/null

# zsh and dash leave the tilde of PREFIX=~/dayu to the program.
install: all
	@prefix="$(PREFIX)"; case $$prefix in "~" | "~/"*) prefix=$$HOME$${prefix#?};; esac; \
	  cmake --install "$(BUILD)" --prefix "$$prefix" >/dev/null
	@echo "Installed in $(PREFIX). Put its bin/ on PATH, and check it with: dayu-analyze doctor"

# For developers: an installation that uses .env in place, and so takes no time.
stage: all
	@rm -rf "$(STAGE)/lib/dayu/runtime"
	@cmake --install "$(BUILD)" --prefix "$(STAGE)" --component dayu >/dev/null

package: all
	@cd "$(BUILD)" && cpack >/dev/null
	@ls "$(BUILD)"/dayu-*.tar.gz

# Builds the recipe, and tries the packages in fresh environments. Needs rattler-build on PATH.
conda-package:
	rattler-build build --recipe packaging/conda --channel conda-forge --output-dir "$(BUILD)/conda"

demo: stage
	@PATH="$(STAGE)/bin:$$PATH" examples/deepdrivemd/demo.sh "$(BUILD)/demo"

units: configure
	@cmake --build "$(BUILD)" --target units
	@ctest --test-dir "$(BUILD)" --output-on-failure --parallel 2

test: units stage
	DAYU_PREFIX="$(STAGE)" python -m pytest $(PYTEST_FLAGS) tests

fuzz: env
	@CC=clang cmake -S . -B "$(BUILD)/fuzz" -G Ninja --log-level=WARNING -DCMAKE_PREFIX_PATH="$(ENV)" \
	  -DDAYU_SANITIZE=ON -DCMAKE_C_FLAGS=-fsanitize=fuzzer-no-link \
	  -DCMAKE_EXE_LINKER_FLAGS="-L$(ENV)/lib -Wl,-rpath,$(ENV)/lib"
	@cmake --build "$(BUILD)/fuzz" --target fuzzers
	@tests/fuzz/run.sh "$(BUILD)/fuzz" $(FUZZ_SECONDS)

bench: stage
	@python bench/overhead.py --dayu "$(STAGE)" $(BENCH_FLAGS)
	@python bench/plain_files.py --dayu "$(STAGE)"

.env-%: tests/matrix/%.yml | env
	@cmp -s $< $@/environment.yml || { echo "Creating $@ with $(CONDA)"; rm -rf $@ && \
	  $(call create,$@,$<); }

# One build of the plugin under each HDF5 in MATRIX.
test-matrix: stage $(addprefix .env-,$(filter-out 1.14.6,$(MATRIX)))
	@status=0; for name in $(MATRIX); do \
	  DAYU_PREFIX="$(STAGE)" tests/matrix/run $$name || status=1; \
	done; exit $$status

# Installs from a fresh clone with a new .env, deletes the clone, and tests what is left.
test-install: env
	@tests/install/from_clone.sh

lint: configure
	@.ci/lint "$(BUILD)"

clean:
	rm -rf "$(BUILD)"
