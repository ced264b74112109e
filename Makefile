PYTHON ?= python3
BIN := .venv/bin
# Every step is a process, and without bytecode each would compile the package again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run up test lint bench soak constraints

run: .venv/installed
	$(BIN)/rs-factory run

up: .venv/installed
	$(BIN)/rs-factory up

# One worker more than two cores, since the daemon's tests mostly wait.
test: .venv/installed-dev
	$(BIN)/pytest -n 3 --dist worksteal

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks $(ARGS)

soak: .venv/installed-dev
	$(BIN)/python -m rs_factory_tests.soak $(ARGS)

# Pins what a fresh install resolves to today.
constraints:
	rm -rf .venv
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[cluster,dev]'
	$(BIN)/pip freeze --exclude-editable > constraints.txt

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[cluster,dev]'
	touch $@ .venv/installed
