BUILD ?= build
PYTHON ?= /usr/bin/python3
MESON_OPTIONS ?=
PREFIX ?= /usr/local
# Tests mostly wait for the programs that they record, so they run three at a time.
TESTS ?= -n 3 --dist loadfile

.PHONY: all demo test test-sanitized lint format bench install deb clean

all: $(BUILD)/build.ninja
	@ninja -C $(BUILD)

$(BUILD)/build.ninja:
	@tools/install-packages build
	meson setup $(BUILD) $(MESON_OPTIONS)

demo:
	@tools/install-packages build
	@$(MAKE) --no-print-directory all
	@tools/demo $(BUILD)

test:
	@tools/install-packages build test
	@$(MAKE) --no-print-directory all
	@ninja -C $(BUILD) unit-tests
	@SONDE_BUILD=$(BUILD) $(PYTHON) -m pytest -q -o cache_dir=$(BUILD)/pytest-cache $(TESTS)

test-sanitized:
	@$(MAKE) --no-print-directory test BUILD=build-sanitized \
		MESON_OPTIONS='-Db_sanitize=address,undefined -Doptimization=1'

lint:
	@tools/install-packages build test lint
	@$(MAKE) --no-print-directory $(BUILD)/build.ninja
	@tools/lint $(BUILD)

format:
	@git ls-files -co --exclude-standard '*.c' '*.h' '*.cc' | xargs clang-format -i

bench:
	@tools/install-packages build test
	@$(MAKE) --no-print-directory all
	@$(PYTHON) -m bench --build $(BUILD) $(JOBS)

install:
	@tools/install-packages build
	@$(MAKE) --no-print-directory all
	meson configure $(BUILD) --prefix=$(abspath $(PREFIX))
	meson install -C $(BUILD) --quiet

deb:
	@tools/install-packages build deb
	debian/rules clean binary
	lintian --fail-on error,warning build/sonde_*.deb

clean:
	rm -rf build build-*
