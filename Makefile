BUILD ?= build
PYTHON ?= /usr/bin/python3
MESON_OPTIONS ?=
PREFIX ?= /usr/local
# Tests mostly wait for the programs that they record, so they run three at a time.
TESTS ?= -n 3 --dist loadfile
FUZZ_SECONDS ?= 600
MUTANTS ?= 10000

.PHONY: all demo demo-trace test test-sanitized test-cross test-release fuzz lint format bench \
	install deb clean with-unit-tests

# Ninja does the work in parallel, and the goals of one call depend on their order.
.NOTPARALLEL:

all: $(BUILD)/build.ninja
	@ninja -C $(BUILD)

$(BUILD)/build.ninja:
	@tools/install-packages build
	meson setup $(BUILD) $(MESON_OPTIONS)

demo:
	@tools/install-packages build
	@$(MAKE) --no-print-directory all
	@tools/demo $(BUILD)

demo-trace:
	@tools/install-packages build demo-trace
	@$(MAKE) --no-print-directory all
	@tools/demo-trace $(BUILD)

# A folder that was set up before cmocka was installed has no unit tests until Meson looks again.
with-unit-tests: $(BUILD)/build.ninja
	@ninja -C $(BUILD) -t query unit-tests >/dev/null 2>&1 || meson setup --reconfigure $(BUILD)

test:
	@tools/install-packages build test
	@$(MAKE) --no-print-directory with-unit-tests all
	@ninja -C $(BUILD) unit-tests
	@SONDE_BUILD=$(BUILD) $(PYTHON) -m pytest -q -o cache_dir=$(BUILD)/pytest-cache $(TESTS)

test-sanitized:
	@$(MAKE) --no-print-directory test BUILD=build-sanitized \
		MESON_OPTIONS='-Db_sanitize=address,undefined -Doptimization=1'

build-fuzz/build.ninja:
	CC=clang CFLAGS='-fsanitize=fuzzer-no-link -fno-sanitize-recover=all -gline-tables-only' \
		meson setup build-fuzz -Db_sanitize=address,undefined -Db_lundef=false \
		-Doptimization=1 -Ddebug=false

fuzz: export PYTHONPATH = tests
fuzz: export SONDE_BUILD = $(BUILD)
fuzz:
	@tools/install-packages build test cross fuzz
	@$(MAKE) --no-print-directory all build-fuzz/build.ninja
	@ninja -C build-fuzz fuzz-targets
	@$(PYTHON) -m support.campaign build-fuzz --seconds $(FUZZ_SECONDS) $(TARGETS)
	@$(PYTHON) -m support.mutants --count $(MUTANTS)

test-cross: TESTS = tests/guest
test-cross:
	@tools/install-packages build test cross guest
	@$(MAKE) --no-print-directory with-unit-tests all
	@SONDE_BUILD=$(BUILD) PYTHON=$(PYTHON) tools/cross/test $(TESTS)

test-release: TESTS = tests/release
test-release:
	@tools/install-packages build test cross deb release
	@$(PYTHON) -m pytest -q -o cache_dir=$(BUILD)/pytest-cache-release $(TESTS)

lint:
	@tools/install-packages build test lint
	@$(MAKE) --no-print-directory with-unit-tests all
	@tools/lint $(BUILD)

format:
	@git ls-files -co --exclude-standard '*.c' '*.h' '*.cc' | xargs clang-format -i

bench:
	@tools/install-packages build test demo-trace
	@$(MAKE) --no-print-directory all
	@$(PYTHON) -m bench --build $(BUILD) $(JOBS)

install:
	@tools/install-packages build
	@$(MAKE) --no-print-directory all
	meson configure $(BUILD) --prefix=$(abspath $(PREFIX))
	meson install -C $(BUILD) --quiet
	@if [ -z "$(DESTDIR)" ] && [ "$$(id -u)" -eq 0 ]; then ldconfig; fi

deb:
	@tools/install-packages build deb
	debian/rules clean binary
	lintian --fail-on error,warning build/sonde_*.deb

clean:
	rm -rf build build-*
