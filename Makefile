PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench

run: .venv/run.stamp
	$(BIN)/hmmviz

test: lint
	$(BIN)/pytest -n 2 --dist loadscope

lint: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/benchmarks.stamp
	$(BIN)/python -m benchmarks

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/run.stamp: pyproject.toml requirements.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/%.stamp: pyproject.toml requirements.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[$*]"
	command -v chromium >/dev/null || $(BIN)/playwright install chromium
	touch $@
