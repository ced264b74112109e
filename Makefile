PYTHON ?= python3
BIN := .venv/bin
# uv compiles no bytecode, so only what is imported is ever compiled. It must be kept: every run is a process.
unexport PYTHONDONTWRITEBYTECODE
# uv reads none of pip's settings, so pip takes over behind a mirror or a proxy that only it knows.
INSTALL = $(BIN)/uv pip install --quiet --python $(BIN)/python --constraint constraints.txt --editable '.$(EXTRAS)' \
	|| $(BIN)/pip install --quiet --constraint constraints.txt --editable '.$(EXTRAS)'

.PHONY: run up quick test times lint bench sweep soak soak-articles windows wheels constraints

run: .venv/installed
	$(BIN)/rs-factory run

up: .venv/installed
	$(BIN)/rs-factory up

quick: .venv/installed-dev
	$(BIN)/pytest -n 2 --dist worksteal -m quick

# More workers than two cores, since the daemon's tests mostly wait. numpy's own threads would only spin beside them.
test: .venv/installed-dev
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n 4 --dist worksteal -m 'not sweep_only'

# Runs `make test`, and writes those that do not fit into `make quick` to slow_tests.txt.
times:
	RS_RECORD_TIMES=1 $(MAKE) test

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks $(ARGS)

sweep: .venv/installed-dev
	RS_SWEEP=all $(BIN)/pytest -n 2 -k 'test_sweep.py or test_state_machine.py or sweep_only'

soak: .venv/installed-dev
	$(BIN)/python -m rs_factory_tests.soak $(ARGS)

soak-articles: .venv/installed-dev
	$(BIN)/python -m rs_factory_tests.articles.days $(ARGS)

# Runs the Windows build under Wine. ARGS names parts: quick, samples, kill, up.
windows: .venv/installed-dev
	$(BIN)/python -m rs_factory_tests.windows $(ARGS)

# Checks that the pins have wheels for Windows, and for macOS 14 on both kinds of processor.
wheels: | $(BIN)/uv
	for system in x86_64-pc-windows-msvc aarch64-apple-darwin x86_64-apple-darwin; do \
		MACOSX_DEPLOYMENT_TARGET=14.0 $(BIN)/uv pip compile --quiet --python-platform $$system --python-version 3.11 \
			--only-binary :all: --no-binary docopt --constraint constraints.txt pyproject.toml > /dev/null || exit 1; \
	done

# Pins what a fresh install resolves to today.
constraints:
	rm -rf .venv
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[cluster,dev]' uv
	grep '^#\|;' constraints.txt > .venv/by-system.txt
	$(BIN)/pip freeze --exclude-editable $$(sed -n 's/\(.*\)==[0-9].*/--exclude \1/p' .venv/by-system.txt) \
		| cat - .venv/by-system.txt > constraints.txt

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt uv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL)
	touch $@

.venv/installed-dev: EXTRAS = [cluster,dev]
.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL)
	touch $@ .venv/installed
