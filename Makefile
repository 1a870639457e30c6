PYTHON ?= python3.11
VENV ?= .venv
ACTIVE = PATH="$(abspath $(VENV))/bin:$$PATH"

.PHONY: install repro test test-slow lint

install: $(VENV)/installed

$(VENV)/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/python -m pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@

repro: install
	$(ACTIVE) dvc repro

test: install
	$(ACTIVE) pytest -m "not slow"

test-slow: install
	$(ACTIVE) pytest -m slow

lint: install
	$(ACTIVE) ruff check .
	$(ACTIVE) ruff format --check .
	$(ACTIVE) mypy
