# Each target builds the environment that it needs.
PYTHON ?= python3
VENV ?= .venv
# Versions to hold, as for Raspberry Pi OS Bookworm in .ci/run.
PINS ?=
PICAMERA2 ?= 0.3.38
BIN := $(VENV)/bin
PIP := $(BIN)/pip install --quiet --disable-pip-version-check
CATALOGUE := companion/locale/fr/LC_MESSAGES/umpi

.PHONY: demo test lint bench locale pictures deb

demo: $(VENV)/.run
	$(BIN)/umpi demo $(ARGS)

test: $(VENV)/.test
	$(BIN)/pytest -n auto --maxprocesses 4 $(ARGS)

lint: $(VENV)/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: $(VENV)/.test
	$(BIN)/python -m benchmarks $(ARGS)

# Run it after changing a sentence, translate what is new in the .po file, and run it again.
locale: $(VENV)/.test
	mkdir -p build
	$(BIN)/pybabel -q extract --no-location --sort-output --no-default-keywords \
		-k say -k counted:1,2 -o build/umpi.pot companion
	$(BIN)/pybabel -q update --ignore-obsolete --no-fuzzy-matching --ignore-pot-creation-date \
		-i build/umpi.pot -o $(CATALOGUE).po -l fr
	$(BIN)/pybabel -q compile -i $(CATALOGUE).po -o $(CATALOGUE).mo -l fr

pictures: $(VENV)/.test
	$(BIN)/python -m tests.gallery docs/pictures
	$(BIN)/python -m tests.screenshots docs/pictures
	$(BIN)/python -m tests.paper_steps docs/pictures
	$(BIN)/python -m tests.ink_steps docs/pictures
	$(BIN)/python -m tests.piece_steps docs/pictures

# A package for each Raspberry Pi OS, in dist/. It needs dpkg-deb, and no Pi.
deb: | $(BIN)/pip
	$(BIN)/python systemd/package/build.py --out dist $(ARGS)

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: pyproject.toml | $(BIN)/pip
	$(PIP) -e . $(PINS)
	touch $@

# The tests run the real picamera2 over a fake libcamera, so it needs none of its Pi-only parts.
$(VENV)/.test: pyproject.toml | $(BIN)/pip
	$(PIP) -e '.[test]' $(PINS)
	$(PIP) --no-deps picamera2==$(PICAMERA2) videodev2
	touch $@

$(VENV)/.lint: $(VENV)/.test
	$(PIP) -e '.[lint]' $(PINS)
	touch $@
