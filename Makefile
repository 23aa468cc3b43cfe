PYTHON ?= python3
UV := .uv/bin/uv
BIN := .venv/bin

.PHONY: run setup test test-quick lint lock

run: setup
	$(BIN)/funny serve

setup: .venv/installed

# Each worker holds the models, so more than two would need more memory than a laptop has.
test: setup
	$(BIN)/python -m pytest --numprocesses 2 --dist worksteal

test-quick: setup
	$(BIN)/python -m pytest -m "not models"

lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

lock: $(UV)
	$(UV) pip compile --universal --all-extras --no-header --no-annotate --quiet \
		--python-version $$(cat .python-version) pyproject.toml -o requirements.txt

$(UV):
	$(PYTHON) -m venv .uv
	.uv/bin/pip install --quiet --disable-pip-version-check uv==0.14.0

# uv finds the Python that .python-version names, or downloads it.
.venv/pyvenv.cfg: .python-version | $(UV)
	$(UV) venv --clear --seed .venv

# The lock file serves as constraints, so that UV_TORCH_BACKEND=cpu leaves out its CUDA packages.
.venv/installed: .venv/pyvenv.cfg requirements.txt pyproject.toml | $(UV)
	$(UV) pip install --quiet --compile-bytecode --python $(BIN)/python -c requirements.txt -e '.[dev]'
	touch $@
