PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test lint benchmark

run: $(VENV)/.base
	$(BIN)/dagproof check entailment open-dense -n 7

test: $(VENV)/.dev
	$(BIN)/pytest -q -n auto

# mypy and the layer check find the package by its folder's name, hence the link.
lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	link=$$(mktemp -d) && trap 'rm -r "$$link"' EXIT && ln -s "$(CURDIR)" "$$link/dagproof" && \
	MYPYPATH="$$link" $(BIN)/mypy -p dagproof && PYTHONPATH="$$link" $(BIN)/lint-imports --no-cache

benchmark: $(VENV)/.benchmark
	for script in benchmarks/bench_*.py; do $(BIN)/python $$script || exit; done

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.base: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

$(VENV)/.dev $(VENV)/.benchmark: $(VENV)/.%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[$*]"
	touch $@
