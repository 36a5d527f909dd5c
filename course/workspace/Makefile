# Shortcuts for warplab's commands. `make` lists them.
WARPLAB ?= $(if $(realpath .warplab/warplab),.warplab/warplab,warplab)
GPU ?= virtual
GPU_ARCH ?=

LABS := $(shell $(WARPLAB) list --names)
LIFE := $(wildcard [0-9]*/circle_of_life/main.cpp)
ifneq ($(GPU_ARCH),)
export WARPLAB_GPU_ARCH = $(GPU_ARCH)
endif

.PHONY: help all run serial clean $(LABS) $(LABS:%=test-%)

help:
	@echo 'make LAB        build the lab as build/LAB'
	@echo 'make test-LAB   check the lab'
	@echo 'make all        build every lab'
	@echo 'make run        run every lab, going on past failures'
	@echo 'make serial     build ./circle_of_life for the CPU alone'
	@echo 'make clean      remove what was built'
	@echo
	@echo 'GPU=real builds for the card in this machine; GPU_ARCH=sm_80 or gfx90a names another.'
	@echo
	@echo 'Labs: $(LABS)' | fold -s

all: $(LABS)

$(LABS):
	$(WARPLAB) build $@ --gpu $(GPU) -o build/$@

$(LABS:%=test-%): test-%:
	$(WARPLAB) check $* --gpu $(GPU)

run:
	@failed=; for lab in $(LABS); do \
	  echo "== $$lab"; \
	  $(WARPLAB) run $$lab --gpu $(GPU) || failed="$$failed $$lab"; \
	done; \
	if [ -n "$$failed" ]; then echo "Not passed:$$failed" | fold -s; exit 1; fi

GIFLIB = $(shell $(CXX) $(CPPFLAGS) -E -include gif_lib.h -x c++ /dev/null >/dev/null 2>&1 \
  && echo -lgif || echo -DWITHOUT_LIBRARIES)

serial:
	$(if $(LIFE),,$(error this workspace has no circle_of_life lab))
	$(CXX) -std=c++17 -O2 -DSERIAL_ONLY $(CPPFLAGS) $(LIFE) $(LDFLAGS) $(GIFLIB) -o circle_of_life

clean:
	rm -rf build
	rm -f circle_of_life
