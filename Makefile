PYTHON ?= python3
VENV ?= .venv
ACTIVE = PATH="$(abspath $(VENV))/bin:$$PATH"
# uv has a small environment of its own, so that any Python 3 can start it. It fetches Python 3.15 if there is none.
UV = .cache/uv/bin/uv
INSTALL = $(UV) pip install --python $(VENV) --compile-bytecode --constraint constraints.txt --editable

.PHONY: install repro test test-slow lint pins

install: $(VENV)/with-test-tools

$(UV):
	$(PYTHON) -m venv .cache/uv
	.cache/uv/bin/python -m pip install --quiet $(shell grep '^uv==' constraints.txt)

$(VENV)/installed: pyproject.toml constraints.txt | $(UV)
	$(UV) venv --clear --seed $(VENV)
	$(INSTALL) ".[cluster,entities]"
	touch $@

$(VENV)/with-test-tools: $(VENV)/installed
	$(INSTALL) ".[dev]"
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

pins: | $(UV)
	$(UV) pip compile pyproject.toml --all-extras --universal --upgrade --quiet --no-annotate \
		--custom-compile-command "make pins" --output-file constraints.txt
