PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lint types

demo: $(VENV)/.installed
	$(BIN)/corefrl train --task coref --objective reward-rescaling
	$(BIN)/corefrl train --task zp --objective reinforce

test: $(VENV)/.installed
	$(BIN)/pytest

lint: $(VENV)/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

# mypy cannot follow setup.cfg's package_dir, so it reads a copy that is laid out as installed.
types: $(VENV)/.installed
	copy=$$(mktemp -d) && trap 'rm -r "$$copy"' EXIT && \
	cp -r corefrl benchmarks "$$copy" && cp -r tasks metrics "$$copy/corefrl" && cd "$$copy" && \
	"$(abspath $(BIN))/mypy" --config-file "$(CURDIR)/pyproject.toml" --cache-dir "$(CURDIR)/.mypy_cache" corefrl benchmarks

$(VENV)/.installed: setup.cfg constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@
