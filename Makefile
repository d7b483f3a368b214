PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lint bench messages lock

# make demo ARGS="--port 8080"
demo: $(VENV)/installed
	$(BIN)/twitrank serve --demo $(ARGS)

test: $(VENV)/installed-dev
	$(BIN)/pytest $(ARGS)

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/djlint templates --check --lint
	$(BIN)/mypy
	$(BIN)/lint-imports

# make bench ARGS="desk scale", or ARGS=--quick
bench: $(VENV)/installed-dev
	$(BIN)/python -m tests.benchmarks $(ARGS)

# Needs gettext. Adds new messages to the catalogs, and compiles what is translated.
messages: $(VENV)/installed-dev
	$(BIN)/python -m tests.catalogs

# Needs uv. Its own lock file would record which registry was used; these do not.
lock:
	uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate pyproject.toml --all-extras -o requirements-dev.txt
	uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate pyproject.toml -c requirements-dev.txt -o requirements.txt
	uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate pyproject.toml --extra full -c requirements-dev.txt -o requirements-full.txt

$(VENV)/installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "TwitRank needs Python 3.11 or newer: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet -r requirements.txt -e .
	touch $@

$(VENV)/installed-dev: $(VENV)/installed requirements-dev.txt
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt
	touch $@
