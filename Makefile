# make            build build/camsieve
# make test       run the tests
#
# CUDA=0 builds for the CPU alone. BUILD names the output folder.

BUILD ?= build
CUDA ?= 1
NVCC ?= nvcc
CUDA_ARCHS ?= 90

CFLAGS ?= -O2 -g
CXXFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wshadow -Wformat=2 -Wundef -Wvla
C_WARNINGS := $(WARNINGS) -Wpedantic -Wstrict-prototypes -Wmissing-prototypes
COMMON := -D_GNU_SOURCE -Iinclude -pthread -MMD -MP

APP_PACKAGES := libavformat libavcodec libswscale libavutil libjpeg jansson x11 xrandr freetype2 \
	fontconfig
APP_FLAGS := -Iapp $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(APP_PACKAGES)))
APP_LIBS := $(shell pkg-config --libs $(APP_PACKAGES)) \
	$(addprefix -lopencv_,highgui videoio imgcodecs imgproc core)

ENGINE_SOURCES := $(wildcard gpu/*.c gpu/ops/*.c gpu/cpu/*.c)
ENGINE_LIBS := -pthread -lm
ifeq ($(CUDA),0)
ENGINE_SOURCES += gpu/cuda/absent.c
else
ENGINE_SOURCES += $(filter-out %/absent.c,$(wildcard gpu/cuda/*.c gpu/cuda/*.cu))
CUDA_ROOT := $(dir $(shell command -v $(NVCC)))..
ENGINE_LIBS += -L$(CUDA_ROOT)/lib64 -lcudart_static -ldl -lrt -lstdc++
endif
APP_SOURCES := $(wildcard app/*.c app/*/*.c app/*/*.cpp)

objects = $(patsubst %,$(BUILD)/%.o,$(1))

$(BUILD)/camsieve: $(call objects,$(APP_SOURCES)) $(BUILD)/libcamsieve.a
	$(CXX) $(LDFLAGS) -o $@ $^ $(APP_LIBS) $(ENGINE_LIBS)

$(BUILD)/libcamsieve.a: $(call objects,$(ENGINE_SOURCES))
	rm -f $@ && $(AR) rcs $@ $^

# The row loops rely on the vectoriser, which needs -O3 and a square root that sets no errno.
$(BUILD)/gpu/%.c.o: PART_FLAGS = -Igpu -fPIC
$(BUILD)/gpu/cpu/%.c.o: PART_FLAGS = -Igpu -fPIC -O3 -fno-math-errno
$(BUILD)/gpu/cuda/%.c.o: PART_FLAGS = -Igpu -fPIC $(if $(CUDA_ROOT),-isystem $(CUDA_ROOT)/include)
$(BUILD)/app/%.o: PART_FLAGS = $(APP_FLAGS)

$(BUILD)/%.c.o: %.c
	@mkdir -p $(@D)
	$(CC) -std=c11 $(COMMON) $(C_WARNINGS) $(CFLAGS) $(PART_FLAGS) -c -o $@ $<

$(BUILD)/%.cpp.o: %.cpp
	@mkdir -p $(@D)
	$(CXX) -std=c++17 $(COMMON) $(WARNINGS) $(CXXFLAGS) $(PART_FLAGS) \
		-isystem /usr/include/opencv4 -c -o $@ $<

$(BUILD)/%.cu.o: %.cu
	@mkdir -p $(@D)
	$(NVCC) -std=c++17 -O3 -lineinfo -Iinclude -Igpu -MMD -MP -Xcompiler -fPIC \
		$(foreach a,$(CUDA_ARCHS),-gencode arch=compute_$(a),code=sm_$(a)) -c -o $@ $<

include tests/tests.mk

-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
