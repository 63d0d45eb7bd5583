PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin

# mypy and import-linter cannot follow setup.cfg's package_dir, so they read a copy laid out as installed.
IN_COPY = copy=$$(mktemp -d) && trap 'rm -r "$$copy"' EXIT && \
	cp -r corefrl benchmarks pyproject.toml "$$copy" && cp -r tasks metrics "$$copy/corefrl" && cd "$$copy" &&

.PHONY: demo test lint types wheel

demo: $(VENV)/.installed
	"$(BIN)/corefrl" train --task coref --objective reward-rescaling
	"$(BIN)/corefrl" train --task zp --objective reinforce

test: $(VENV)/.installed
	"$(BIN)/pytest"

lint: $(VENV)/.installed
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	$(IN_COPY) "$(BIN)/lint-imports" --no-cache

types: $(VENV)/.installed
	$(IN_COPY) "$(BIN)/mypy" --cache-dir "$(CURDIR)/.mypy_cache" corefrl benchmarks

# The sdist, the wheel from the sdist, and a trial of that wheel away from the checkout.
wheel: $(VENV)/.installed
	rm -rf dist
	"$(BIN)/python" -m build --quiet
	.ci/try-install "$(BIN)/python" dist/*.whl

$(VENV)/.installed: setup.cfg constraints.txt
	$(PYTHON) -m venv $(VENV)
	"$(BIN)/pip" install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@
