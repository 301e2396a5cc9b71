BIN := .venv/bin
export RASA_TELEMETRY_ENABLED := false

.PHONY: demo test lint bench constraints

demo: .venv/installed
	$(BIN)/python scripts/demo.py

test: lint
	$(BIN)/pytest -q -n 2 --dist loadfile

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed
	$(if $(DATA),,$(error Name the folder of public data: make bench DATA=path))
	$(BIN)/python -m benchmarks.speed $(DATA)
	$(BIN)/python -m benchmarks.scale $(DATA)

.venv/installed: setup.cfg setup.py constraints.txt
	sh scripts/uv.sh venv --quiet --allow-existing --python 3.10 .venv
	sh scripts/uv.sh pip install --quiet --compile-bytecode --python .venv -c constraints.txt -e '.[test]'
	touch $@

constraints:
	sh scripts/uv.sh pip compile --quiet --upgrade --universal --python-version 3.10 --extra test \
		--no-header --no-annotate setup.cfg -o constraints.txt
