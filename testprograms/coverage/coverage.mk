# The tools that the examples in docs/coverage.md run.
tools: $(if $(call have,python3),$(TOOLS)/bin/coverage) $(if $(call have,npm),$(TOOLS)/bin/c8)

$(TOOLS)/bin/coverage: testprograms/coverage/requirements.txt
	python3 -m venv $(TOOLS)/coverage
	$(TOOLS)/coverage/bin/pip install --quiet --disable-pip-version-check -r $<
	$(call launcher,"$(TOOLS)/coverage/bin/coverage")

$(TOOLS)/bin/c8: $(wildcard testprograms/coverage/*.json)
	mkdir -p $(TOOLS)/c8 && cp $^ $(TOOLS)/c8
	cd $(TOOLS)/c8 && npm ci --silent
	$(call launcher,"$(TOOLS)/c8/node_modules/.bin/c8")
