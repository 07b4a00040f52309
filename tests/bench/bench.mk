# make bench-peers    time camsieve against other libraries and programs; PARTS='cpu gpu' picks some
# make bench-filters  time every filter and preset
# make bench-kit      only build the programs, in $(BUILD)/bench, to run here or on another machine
# make bench-python   only install the Python peers' packages, in $(BUILD)/venv/bench
# make bench-quality  judge the person mask on the pictures in FOLDER, and denoise
#
# NPP_DIR and NVJPEG_DIR are where those libraries lie, if not with the CUDA toolkit.
# docs/benchmark.md has the rest.

KIT := $(BUILD)/bench
PEERS := tests/bench/peers
HALIDE_INCLUDE ?= /usr/include/halide14
HALIDE_LIBS ?= -lHalide14

$(BUILD)/tests/bench/suite/%: private PART_FLAGS = $(TEST_FLAGS) $(APP_FLAGS) -Igpu
$(BUILD)/$(PEERS)/%: private PART_FLAGS = $(TEST_FLAGS) $(APP_FLAGS) -fPIC \
	$(call system_headers,$(CUDA_INCLUDES) -I$(HALIDE_INCLUDE) \
	$(addprefix -I,$(NPP_INCLUDE) $(NVJPEG_INCLUDE)) $(call pkg_config,--cflags libavfilter))

# As an archive, the program gives the suite only what that uses.
$(BUILD)/tests/bench/app.a: $(call objects,$(APP_SOURCES))
	$(call step,AR,$@) rm -f $@ && $(AR) rcs $@ $^

$(KIT)/suite: $(call objects,$(wildcard tests/bench/suite/*.c)) $(BUILD)/tests/bench/app.a \
		$(REFERENCE) $(BUILD)/libcamsieve.a
	$(call link,$(CXX),-Xlinker --as-needed $(APP_LIBS) $(ENGINE_LIBS) -ldl)

$(KIT)/camsieve $(KIT)/camsievectl $(MODULE_NAMES:%=$(KIT)/modules/%.so): $(KIT)/%: $(BUILD)/%
	$(call step,COPY,$@) cp -f $< $@

$(KIT)/pipewire-camera: $(BUILD)/tests/e2e/pipewire-camera
	$(call step,COPY,$@) cp -f $< $@

# ---- The peers. One that cannot be built here is left out, and the suite skips its rows. ----

KIT_FILES := suite camsieve camsievectl pipewire-camera $(MODULE_NAMES:%=modules/%.so) opencv.so
# Not for clang-tidy: what lacks its headers here, and Halide.h, which would take it minutes.
UNTIDIED := $(PEERS)/halide_generate.cpp

$(KIT)/opencv.so: $(call objects,$(PEERS)/opencv.cpp)
	$(call link,$(CXX),-shared -Xlinker --as-needed $(call opencv_libs,highgui videoio imgcodecs imgproc))

ifneq ($(call pkg_config,--libs libavfilter),)
KIT_FILES += ffmpeg.so
else
UNTIDIED += $(PEERS)/ffmpeg.c
endif
$(KIT)/ffmpeg.so: $(call objects,$(PEERS)/ffmpeg.c)
	$(call link,$(CC),-shared $(call pkg_config,--libs libavfilter libavutil))

ifneq ($(and $(wildcard $(HALIDE_INCLUDE)/Halide.h),$(filter x86_64,$(shell uname -m))),)
KIT_FILES += halide.so
else
UNTIDIED += $(PEERS)/halide.cpp
endif
SCHEDULES := $(BUILD)/$(PEERS)/schedules
$(call objects,$(PEERS)/halide_generate.cpp): private CXX_FLAGS += -O0 -g0
$(BUILD)/$(PEERS)/halide_generate: $(call objects,$(PEERS)/halide_generate.cpp)
	$(call link,$(CXX),$(HALIDE_LIBS))
$(SCHEDULES)/runtime.o: $(BUILD)/$(PEERS)/halide_generate
	$(call step,HALIDE,$(@D)) rm -f $(@D)/*.o && $< $(@D)
$(KIT)/halide.so: $(call objects,$(PEERS)/halide.cpp) $(SCHEDULES)/runtime.o
	$(call link,$(CXX),-shared $(SCHEDULES)/edges_*.o -pthread -ldl)

# $(call include_with,HEADER,ROOT): the folder that has it, under ROOT or else with the toolkit.
include_with = $(patsubst %/$(1),%,$(firstword $(wildcard $(addsuffix /$(1),$(if $(2),$(2)/include \
	$(2)/targets/*/include,$(CUDA_INCLUDES:-I%=%) /usr/include)))))
# The toolkit's folder comes first, since another may hold another version of its runtime.
libraries_beside = $(CUDA_LIBS) $(foreach lib,$(realpath $(firstword $(wildcard $(1)/../lib64 \
	$(1)/../lib))),-L$(lib) -Xlinker -rpath=$(lib))

ifdef NVCC_PATH
KIT_FILES += copy.so textbook
NPP_INCLUDE := $(call include_with,nppcore.h,$(NPP_DIR))
NVJPEG_INCLUDE := $(call include_with,nvjpeg.h,$(NVJPEG_DIR))
endif
$(KIT)/copy.so: $(call objects,$(PEERS)/copy.cu)
	$(call link,$(CXX),-shared $(CUDA_LIBS) -pthread)
$(call objects,$(PEERS)/textbook.cu): private NVCC_FLAGS += $(call system_headers,$(OPENCV_FLAGS)) \
	-diag-suppress 611
$(KIT)/textbook: $(call objects,$(PEERS)/textbook.cu)
	$(call link,$(CXX),-Xlinker --as-needed $(call opencv_libs,highgui videoio imgcodecs imgproc) $(CUDA_LIBS) -pthread)

ifdef NPP_INCLUDE
KIT_FILES += npp.so
else
UNTIDIED += $(PEERS)/npp.c
endif
$(KIT)/npp.so: $(call objects,$(PEERS)/npp.c)
	$(call link,$(CC),-shared $(call libraries_beside,$(NPP_INCLUDE)) -lnppif -lnppidei -lnppc -pthread)

ifdef NVJPEG_INCLUDE
KIT_FILES += nvjpeg.so
else
UNTIDIED += $(PEERS)/nvjpeg.c
endif
$(KIT)/nvjpeg.so: $(call objects,$(PEERS)/nvjpeg.c)
	$(call link,$(CC),-shared $(call libraries_beside,$(NVJPEG_INCLUDE)) -lnvjpeg -pthread)

# In a folder of their own: beside them, Python would take copy.so for its module copy.
KIT_FILES += $(addprefix python/,$(notdir $(wildcard $(PEERS)/*.py)))
$(KIT)/python/%.py: $(PEERS)/%.py
	$(call step,COPY,$@) cp -f $< $@

# A peer whose packages cannot be had, as for a newer Python, is skipped. The next run tries again.
BENCH_VENV := $(BUILD)/venv/bench
BENCH_PIP := $(BENCH_VENV)/bin/pip install -q --only-binary :all:
$(BENCH_VENV)/ready:
	$(call step,PIP,$(@D)) python3 -m venv $(@D)
	@if $(BENCH_PIP) mediapipe==0.10.14 onnxruntime onnx tflite; then touch $@; \
		else $(BENCH_PIP) onnxruntime onnx tflite || true; fi

# ---- Commands ----

.PHONY: bench-peers bench-filters bench-kit bench-programs bench-python bench-quality

bench-programs: $(BUILD)/settings/app $(addprefix $(KIT)/,$(KIT_FILES))

bench-kit:
	@$(PACKAGES) install build bench
	@$(TRY_MODEL)
	@$(MAKE) $(JOBS) bench-programs >&2
	@$(call copy_model,$(KIT))

bench-python:
	@$(PACKAGES) install bench
	@$(MAKE) $(BENCH_VENV)/ready >&2

PEER_PARTS := $(or $(PARTS),cpu process call-cpu people-cpu panel remote standby gpu gpu-process live \
	decoding call-gpu)

bench-peers: bench-kit
	@$(if $(filter people-cpu,$(PEER_PARTS)),$(MAKE) bench-python)
	@$(KIT)/suite --json $(KIT)/peers.json $(PEER_PARTS)

bench-quality:
	$(if $(FOLDER),,$(error FOLDER must name the portraits and rooms: see docs/benchmark.md))
	@$(PACKAGES) install build test
	@$(MAKE) $(JOBS) all tools model >&2
	@CAMSIEVE=$(abspath $(BUILD))/camsieve tests/bench/quality.py $(call quote,$(FOLDER))

bench-filters: bench-kit
	@$(KIT)/suite --json $(KIT)/filters.json $(or $(PARTS),filters-cpu filters-gpu)
