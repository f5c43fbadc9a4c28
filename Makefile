# The Python of .python-version, or else the default one, which will say what is needed.
PYTHON ?= $(shell command -v python$$(cat .python-version) || echo python3)
FILE ?= examples/tweets.csv
VENV ?= .venv
BIN := $(VENV)/bin
# Where PyTorch's CPU build comes from. If this is empty, pip takes its usual build.
TORCH_INDEX ?= https://download.pytorch.org/whl/cpu
INSTALL = $(PYTHON) scripts/install.py "$(VENV)" "$(TORCH_INDEX)"

.PHONY: run serve test lint

run: $(VENV)/installed
	$(BIN)/fieldmarks tag "$(FILE)"

serve: $(VENV)/installed
	$(BIN)/fieldmarks serve

# Tests often wait for servers, so three processes fill two cores.
test: $(VENV)/installed-for-tests
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 \
		$(BIN)/pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder

# Mypy needs the folders in their installed shape, as one `fieldmarks` package.
lint: $(VENV)/installed-for-tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	mkdir -p build/typed/fieldmarks
	for part in __init__.py app flows tasks sql; do ln -sfn ../../../$$part build/typed/fieldmarks/$$part; done
	cd build/typed && $(abspath $(BIN))/mypy --config-file ../../pyproject.toml \
		-p fieldmarks

$(VENV)/installed: pyproject.toml constraints.txt
	@$(INSTALL)
	@touch $@

$(VENV)/installed-for-tests: pyproject.toml constraints.txt
	@$(INSTALL) "[dask,encoder,test]"
	@touch $@ $(VENV)/installed
