# Each target sets up what it needs in .venv.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet
# The tests look for geckodriver on PATH.
export PATH := $(PATH):$(CURDIR)/.venv/geckodriver/bin

.PHONY: demo test test-platforms lint bench docs reference site guests

demo: .venv/demo.done
	$(BIN)/flipcel demo $(NAME)

# The tests start many Pythons. Where those may not write bytecode, each would compile flipcel anew.
test: .venv/test.done .venv/npm.done .venv/geckodriver.done
	$(BIN)/python -m compileall -q src
	$(BIN)/pytest -n 2 --dist loadfile

# WebKit, Wayland and Windows, on Debian. It needs npm and micromamba.
test-platforms: .venv/test.done
	.ci/apt-install webkit2gtk-driver weston wine wine64 binutils xvfb xdotool libegl1 libgl1 libgl1-mesa-dri
	FLIPCEL_TEST_EVERYTHING=1 $(BIN)/pytest tests/web/test_other_browsers.py tests/hosts/test_wayland.py -k "not firefox"
	$(BIN)/python tools/wine.py -m pytest

lint: .venv/test.done .venv/lint.done
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/python tools/check_types.py
	$(BIN)/lint-imports

bench: guests .venv/test.done .venv/bench.done .venv/npm.done
	$(BIN)/python benchmarks/run.py $(ONLY)

docs: .venv/docs.done
	$(BIN)/mkdocs build --strict

reference: .venv/docs.done
	$(BIN)/python tools/reference.py

site: .venv/demo.done
	$(BIN)/python tools/gallery.py site

guests: .venv/guests.done
	$(INSTALL) --no-deps "arcade~=3.3.3"

$(BIN)/python:
	$(PYTHON) -m venv .venv
	$(INSTALL) "pip>=25.1"

.venv/demo.done: pyproject.toml | $(BIN)/python
	$(INSTALL) --editable ".[window]"
	touch $@

.venv/npm.done: package.json | $(BIN)/python
	if command -v npm >/dev/null; then npm install --silent && touch $@; \
	else echo "No npm here: what needs PixiJS, Phaser or Pyodide is skipped."; fi

.venv/geckodriver.done: | $(BIN)/python
	if command -v geckodriver >/dev/null; then touch $@; \
	elif command -v micromamba >/dev/null; then \
		micromamba create --yes --quiet --channel conda-forge --no-deps --prefix "$(CURDIR)/.venv/geckodriver" geckodriver && touch $@; \
	else echo "No geckodriver here, nor micromamba to fetch it: what needs Firefox is skipped."; fi

.venv/%.done: pyproject.toml | $(BIN)/python
	$(INSTALL) --editable ".[window,video,desktop]" --group $*
	touch $@
