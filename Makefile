PYTHON ?= $(shell command -v python3.11 || echo python3)
VENV ?= .venv
ACTIVE = PATH="$(abspath $(VENV))/bin:$$PATH"
PIP_INSTALL = $(VENV)/bin/python -m pip install --constraint constraints.txt --editable

.PHONY: install repro test test-slow lint

install: $(VENV)/with-test-tools

$(VENV)/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(PIP_INSTALL) ".[cluster,entities]"
	touch $@

$(VENV)/with-test-tools: $(VENV)/installed
	$(PIP_INSTALL) ".[dev]"
	touch $@

repro: $(VENV)/installed
	$(ACTIVE) dvc repro

test: install
	$(ACTIVE) pytest -m "not slow"

test-slow: install
	$(ACTIVE) pytest -m slow

lint: install
	$(ACTIVE) ruff check .
	$(ACTIVE) ruff format --check .
	$(ACTIVE) mypy
