# The front door. Each target first installs what it lacks.
VENV := build/venv
PYTEST := $(VENV)/bin/pytest --numprocesses auto --dist loadfile
# The end-to-end tests of the core, which also run under the sanitizers.
CORE_TESTS := $(addprefix tests/e2e/test_,run.py verify.py broken_workers.py shards.py pairing.py)

.PHONY: build demo test sanitize fuzz lint format benchmarks clean

build:
	@scripts/setup.sh build
	@test -e build/build.ninja || cmake --preset release
	@cmake --build build

demo: build
	@scripts/setup.sh demo
	@scripts/demo.sh

test: build $(VENV)/ready
	@scripts/setup.sh test
	@cmake --build build --target test_programs
	build/unit_tests --gtest_brief
	-build/pqtrial peers install all
	$(PYTEST)

sanitize: build $(VENV)/ready
	@test -e build-asan/build.ninja || cmake --preset asan
	@cmake --build build-asan --target pqtrial pqtrial-reference pqtrial-native unit_tests
	build-asan/unit_tests --gtest_brief --gtest_filter='-Reference*'
	ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99 PQTRIAL_BUILD=build-asan $(PYTEST) -m 'not peers' $(CORE_TESTS)
	@test -e build-tsan/build.ninja || cmake --preset tsan
	@cmake --build build-tsan --target engine_stress
	build-tsan/engine_stress build/libexec/pqtrial/pqtrial-reference

FUZZ_SECONDS ?= 300
fuzz:
	@scripts/setup.sh build && scripts/setup.sh fuzz
	@test -e build-fuzz/build.ninja || cmake --preset fuzz
	@cmake --build build-fuzz --target fuzzer
	mkdir -p build-fuzz/corpus
	cd build-fuzz && ./fuzzer corpus -max_total_time=$(FUZZ_SECONDS) -max_len=8192 -verbosity=0 -print_final_stats=1

VECTORS ?= ../shared/vectors/acvp-v1.1.0.40
benchmarks: build
	@cmake --build build --target floor vectors_vs_floor sdk_overhead
	build/pqtrial peers install liboqs pqmagic
	benchmarks/speed.py --vectors $(VECTORS)

lint: build $(VENV)/ready
	@scripts/setup.sh lint
	@scripts/lint.sh

format: build $(VENV)/ready
	@scripts/setup.sh lint
	@scripts/lint.sh --fix

$(VENV)/ready: requirements-dev.txt
	@scripts/setup.sh build
	python3 -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --requirement requirements-dev.txt
	@touch $@

clean:
	rm -rf build build-*
