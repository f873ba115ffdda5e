PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
# A file's tests share their fixtures, so each file stays with one process. tests/conftest.py orders the files.
PYTEST := pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

# Many container images set it, and then each of the hundreds of processes that the tests start compiles our source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install run test test-slow test-lowest test-deployment test-image lint bench schema lock

install: .venv/.installed

.venv/.installed: requirements.lock pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "Cardhall needs Python 3.11 or later: make PYTHON=python3.12")'
	@echo "Installing into .venv. The first time takes about a minute."
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	@$(BIN)/pip install --quiet --disable-pip-version-check --no-deps --requirement requirements.lock --editable .
	@touch $@

run: install
	@exec $(BIN)/cardhall serve --port $(PORT)

test: install
	$(BIN)/$(PYTEST) -m "not slow and not deployment"

# Real servers, workers and a browser. BROWSER_TESTS=no leaves out the browser.
test-slow: install
	$(BIN)/$(PYTEST) -m "slow and not deployment$(if $(filter no,$(BROWSER_TESTS)), and not browser)"

# The quick tests and those of the runtime, with each dependency at the lowest version that pyproject.toml allows.
LOWEST := .venv/lowest
test-lowest: $(LOWEST)/.installed
	$(LOWEST)/bin/$(PYTEST) -m "not slow and not deployment"
	$(LOWEST)/bin/$(PYTEST) -m slow tests/runtime

$(LOWEST)/.installed: .venv/.installed .ci/lowest_versions.py
	$(BIN)/python -m venv $(LOWEST)
	$(LOWEST)/bin/pip install --quiet --no-compile --disable-pip-version-check --no-deps --requirement requirements.lock --editable .
	$(BIN)/python .ci/lowest_versions.py > $(LOWEST)/requirements.txt
	$(LOWEST)/bin/pip install --quiet --no-compile --disable-pip-version-check --requirement $(LOWEST)/requirements.txt
	@touch $@

# Installs, the compose services, backups and faults. They take minutes, and need the programs that .ci/run installs.
test-deployment: install
	$(BIN)/$(PYTEST) -m deployment

# Builds the Dockerfile with buildah, and plays a hosted match in the image. Needs root, buildah and debootstrap.
test-image: install
	$(BIN)/pytest tests/system/check_image.py

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run

# Needs PostgreSQL, Redis and Node.js. Choose some with BENCH="speed waiters".
BENCH ?= speed shortcuts engine tournament crowds hosted workers languages matchmaking ladder course waiters growth
bench: install
	@$(BIN)/pip install --quiet --disable-pip-version-check rlcard==1.2.0 open_spiel==2.0.2
	@for name in $(BENCH); do $(BIN)/python -m benchmarks.$$name || exit; done

# Announces a change to the API.
schema: install
	$(BIN)/python manage.py spectacular --format openapi-json --file docs/openapi.json

# Needs uv. Keeps the versions that are pinned unless pyproject.toml rules them out.
lock:
	uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 --no-header --no-annotate --quiet -o requirements.lock
