PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint kafka chaos soak models benchmarks

demo: .venv/has-base  ## Watch tweets go through the daemon, with no Kafka of your own
	$(BIN)/tweetcatd demo

test: .venv/has-test .venv/has-recipes  ## Run the tests, on real Kafka if Java and Maven are installed
	$(BIN)/pytest

lint: .venv/has-test .venv/has-recipes .venv/has-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

kafka: .venv/has-base  ## Start the tests' broker, to try things by hand
	$(BIN)/python -m tests.cluster

chaos: .venv/has-test  ## A million tweets under faults, with each guarantee
	$(BIN)/python -m tests.chaos
	$(BIN)/python -m tests.chaos --exactly-once

soak: .venv/has-test  ## Twenty minutes of load, watching memory
	$(BIN)/python -m tests.chaos.soak

models: .venv/has-recipes  ## Rebuild the shipped bundles (docs/models.md)
	$(BIN)/python -m shipping

benchmarks: .venv/has-test .venv/has-recipes .venv/has-benchmarks  ## Measure speed beside the peers (docs/speed.md)
	$(BIN)/python -m benchmarks.library
	$(BIN)/python -m benchmarks.daemon
	$(BIN)/python -m benchmarks.chart

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/has-%: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e '.$(if $(filter base,$*),,[$*])'
	@touch $@
