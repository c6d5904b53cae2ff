PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
LESSONS := directional point point-stale point-per-fragment
RUN_LESSONS := $(addprefix run-,$(LESSONS))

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
	@echo 'make docs                    redraw the pictures in docs/ and renew its links to code'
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
	$(BIN)/python -m pytest -n 2 $(ARGS)

lint: $(VENV)/has-dev
	$(BIN)/python -m ruff check .
	$(BIN)/python -m ruff format --check .
	$(BIN)/python -m mypy

bench: $(VENV)/has-bench
	@$(BIN)/python -m tests.benchmarks.bench $(ARGS)

docs: $(VENV)/has-base
	$(BIN)/python docs/draw_pictures.py
	$(BIN)/python docs/link_lines.py

clean:
	rm -rf $(VENV) build dist *.egg-info

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

EXTRAS_dev := [mesh,browser,dev]
EXTRAS_bench := [mesh,browser,dev,bench]

$(VENV)/has-base $(VENV)/has-dev $(VENV)/has-bench: $(VENV)/has-%: setup.cfg | $(BIN)/pip
	@echo 'Installing into $(VENV) ...'
	@$(BIN)/python -m pip install --quiet --editable '.$(EXTRAS_$*)'
	@touch $@
