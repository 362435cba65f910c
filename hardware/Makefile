# `make -C hardware` rebuilds the models and pictures, and checks them. models.md lists its needs.

# Not DISPLAY, which belongs to X.
OLED ?= 2.42
CAMERA ?= v3
PI ?= zero

BUILD := ../build/hardware
TOOLS ?= $(BUILD)/venv
empty :=
STL := $(BUILD)/$(OLED)-$(subst $(empty) ,-,$(CAMERA))-$(PI)
SOURCES := $(filter-out models/pictures.scad,$(wildcard models/*.scad))
OPENSCAD := openscad --hardwarnings
CHOICE := -D 'display="$(OLED)"' -D 'camera="$(CAMERA)"' -D 'pi="$(PI)"'

PARTS := console-shell console-floor display-clamp foot gusset camera-plate pi-tray
VIEWS := overview console console-inside head base

.PHONY: all models stl pictures check
.DELETE_ON_ERROR:

all: stl pictures check
models: $(PARTS:%=$(STL)/%.stl) $(STL)/template.svg
stl: stl/SHA256SUMS
pictures: $(VIEWS:%=pictures/%.png) pictures/wiring.png pictures/template.svg

check: $(TOOLS)/bin/wireviz
	$(TOOLS)/bin/python tools/check_models.py
	$(TOOLS)/bin/python tools/tipping.py > $(BUILD)/tipping.md
	cp $(BUILD)/tipping.md tipping.md

# The default build's parts are shipped. A test holds these sums, so stale parts cannot land.
stl/SHA256SUMS: $(SOURCES)
	for part in $(PARTS); do \
		$(OPENSCAD) -D "show=\"$$part\"" --export-format binstl -o stl/$$part.stl models/umpi.scad \
		|| exit; done
	sha256sum $(SOURCES) $(PARTS:%=stl/%.stl) > $@

$(STL)/%.stl: $(SOURCES) | $(STL)
	$(OPENSCAD) $(CHOICE) -D 'show="$*"' -o $@ models/umpi.scad

$(STL)/template.svg: $(SOURCES) | $(STL)
	$(OPENSCAD) $(CHOICE) -D 'show="template"' -o $@ models/umpi.scad

pictures/template.svg: $(SOURCES)
	$(OPENSCAD) -D 'show="template"' -o $@ models/umpi.scad

# Only when asked for by name, since it needs Chromium.
table-card/card.pdf: table-card/card.html table-card/card.css
	chromium --headless --no-pdf-header-footer --print-to-pdf=$@ $<

pictures/wiring.png: wiring.yml $(TOOLS)/bin/wireviz | $(BUILD)
	$(TOOLS)/bin/wireviz --format p --output-dir $(BUILD) $<
	$(TOOLS)/bin/python tools/shrink.py $(BUILD)/wiring.png $@ 1

pictures/%.png: $(SOURCES) models/pictures.scad $(TOOLS)/bin/wireviz | $(BUILD)
	xvfb-run -a openscad -D 'view="$*"' --projection ortho \
		--colorscheme Tomorrow --imgsize 2000,1400 -o $(BUILD)/$*.png models/pictures.scad
	$(TOOLS)/bin/python tools/shrink.py $(BUILD)/$*.png $@ 2

$(BUILD)/venv/bin/wireviz: tools/requirements.txt
	python3 -m venv $(BUILD)/venv
	$(BUILD)/venv/bin/pip install --quiet -r $<
	touch $@

$(BUILD) $(STL):
	mkdir -p $@
