PYTHON ?= python3
FILE ?= examples/tweets.csv
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: run serve test lint

run: $(VENV)/installed
	$(BIN)/fieldmarks tag "$(FILE)"

serve: $(VENV)/installed
	$(BIN)/fieldmarks serve

test: $(VENV)/installed-for-tests
	$(BIN)/pytest --numprocesses 2 --dist loadfile

# Mypy needs the folders in their installed shape, as one `fieldmarks` package.
lint: $(VENV)/installed-for-tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	mkdir -p build/typed/fieldmarks
	for part in __init__.py app flows tasks sql; do ln -sfn ../../../$$part build/typed/fieldmarks/$$part; done
	cd build/typed && $(abspath $(BIN))/mypy --config-file ../../pyproject.toml \
		-p fieldmarks

$(VENV)/installed: pyproject.toml constraints.txt
	@echo "Installing into $(VENV); the first time takes a few minutes"
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) --editable .
	touch $@

$(VENV)/installed-for-tests: $(VENV)/installed
	$(INSTALL) --editable ".[dask,encoder,test]"
	touch $@
