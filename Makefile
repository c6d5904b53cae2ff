VENV ?= .venv
BIN := $(VENV)/bin
LESSONS := directional point point-stale point-per-fragment
RUN_LESSONS := $(addprefix run-,$(LESSONS))
# The first of these that is new enough. macOS's own python3 is not.
PYTHON ?= python3 python3.15 python

.PHONY: help $(RUN_LESSONS) run-split compare test lint bench docs clean

help:
	@echo 'make run-directional         the first article: a cube under a directional light'
	@echo 'make run-point               the second article: a turning cube and a point light'
	@echo 'make run-point-stale         its first demo, where the normals do not turn'
	@echo 'make run-point-per-fragment  the point light, summed for each fragment'
	@echo 'make run-split               the mistake and the fix, side by side'
	@echo 'make compare                 check calls and pixels against the JS originals'
	@echo 'make test                    run the tests'
	@echo 'make lint                    run ruff and mypy'
	@echo 'make bench                   time the product beside its peers'
	@echo 'make docs                    renew the Chinese catalogue, and the pictures and quotes in the docs'
	@echo 'make clean                   remove the virtual environment and build files'
	@echo
	@echo 'ARGS passes options: make run-point ARGS="--show normals,light"'

$(RUN_LESSONS): run-%: $(VENV)/has-base
	@$(BIN)/python -m lighting run $* $(ARGS)

run-split: $(VENV)/has-base
	@$(BIN)/python -m lighting run point --split $(ARGS)

compare: $(VENV)/has-base
	@$(BIN)/python -m lighting compare $(ARGS)

test: $(VENV)/has-dev
	$(BIN)/python -m compileall -q lighting  # for the many processes that the tests start
	$(BIN)/python -m pytest -n 2 --dist worksteal $(ARGS)

lint: $(VENV)/has-dev
	$(BIN)/python -m ruff check .
	$(BIN)/python -m ruff format --check .
	$(BIN)/python -m mypy

bench: $(VENV)/has-dev
	@$(BIN)/python -m tests.benchmarks.bench $(ARGS)

docs: $(VENV)/has-base
	$(BIN)/python -m docs.renew_catalogue
	$(BIN)/python -m docs.draw_pictures
	$(BIN)/python -m docs.renew_text

clean:
	rm -rf $(VENV) build dist *.egg-info

NEW_ENOUGH := -c 'import sys; sys.exit(sys.version_info < (3, 15))'

# It is made afresh if an earlier try left one that is broken or too old.
$(VENV)/has-python:
	@$(BIN)/python $(NEW_ENOUGH) 2>/dev/null && test -e $(BIN)/pip && touch $@ && exit; \
	for python in $(PYTHON) ''; do "$$python" $(NEW_ENOUGH) 2>/dev/null && break; done; \
	if [ -z "$$python" ]; then \
	  echo 'lighting needs Python 3.15 or newer, and found none among: $(PYTHON)' >&2; \
	  echo 'Install one (macOS: brew install python), or name it: make PYTHON=/path/to/python' >&2; \
	  exit 2; \
	fi; \
	if ! "$$python" -c 'import ensurepip, venv' 2>/dev/null; then \
	  echo "$$python cannot make a virtual environment. Debian or Ubuntu: sudo apt install $${python##*/}-venv" >&2; \
	  exit 2; \
	fi; \
	"$$python" -m venv $$(test -e $(VENV)/pyvenv.cfg && echo --clear) $(VENV) && touch $@

EXTRAS_dev := [mesh,browser,dev]

$(VENV)/has-base $(VENV)/has-dev: $(VENV)/has-%: setup.cfg | $(VENV)/has-python
	@echo 'Installing into $(VENV) ...'
	@$(BIN)/python -m pip install --quiet --editable '.$(EXTRAS_$*)'
	@touch $@
