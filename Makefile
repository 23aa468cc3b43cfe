CANDIDATES := python3.11 python3.12 python3.13 python3
PYTHON ?= $(firstword $(foreach name,$(CANDIDATES),$(shell $(name) -c '' 2>/dev/null && echo $(name))) python3)
BIN := .venv/bin

.PHONY: run setup test test-quick lint lock

run: setup
	$(BIN)/funny serve

setup: .venv/installed

test: setup
	$(BIN)/python -m pytest

test-quick: setup
	$(BIN)/python -m pytest -m "not models"

lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

lock: setup
	$(BIN)/uv pip compile --universal --all-extras --no-header --no-annotate -q pyproject.toml -o requirements.txt

# The lock file serves as constraints, so that UV_TORCH_BACKEND=cpu leaves out its CUDA packages.
.venv/installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14))' 2>/dev/null || { \
		echo "funny needs Python 3.11, 3.12 or 3.13; install one, or name it with make PYTHON=/path/to/python." >&2; \
		exit 1; }
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check uv==0.14.0
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python -c requirements.txt -e '.[dev]'
	touch $@
