# Shortcuts for warplab's commands. `make` lists them.
WARPLAB ?= $(if $(realpath .warplab/warplab),.warplab/warplab,warplab)
GPU ?= virtual
GPU_ARCH ?=

LABS := $(shell $(WARPLAB) list --names)
ifneq ($(GPU_ARCH),)
export WARPLAB_GPU_ARCH = $(GPU_ARCH)
endif

.PHONY: help all run clean $(LABS) $(LABS:%=test-%)

help:
	@echo 'make LAB        build the lab as build/LAB'
	@echo 'make test-LAB   check the lab'
	@echo 'make all        build every lab'
	@echo 'make run        run every lab, going on past failures'
	@echo 'make clean      remove build/'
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

clean:
	rm -rf build
