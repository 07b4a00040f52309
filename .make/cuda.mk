# Finds the CUDA toolkit. NVCC_PATH is empty if the build is for the CPU alone.

CUDA_FOLDERS ?= /usr/local/cuda /opt/cuda

# Machine code for one card of a generation runs on its later ones too, Jetsons (87) excepted.
COMMON_ARCHS := 50 61 75 80 90 120 $(if $(filter aarch64,$(shell uname -m)),87)

nvcc_version = $(shell $(1) --version 2>/dev/null | sed -n 's/.*release \([0-9.]*\).*/\1/p')
if_recent = $(if $(filter-out 7.% 8.% 9.% 10.% 11.%,$(call nvcc_version,$(1))),$(1))

# With _GNU_SOURCE, which g++ defines, glibc 2.41 and later declare functions such as cospi and
# rsqrt otherwise than CUDA's headers do. C++'s <mutex> needs it, so only the engine goes without.
KERNEL_FLAGS := -Xcompiler -U_GNU_SOURCE,-D_DEFAULT_SOURCE
# A fused multiply-add rounds once, and the CPU back end twice.
KERNEL_FLAGS += -fmad=false

# nvcc reads these itself. $(shell) does not pass on those of make's command line.
NVCC_VARIABLES := NVCC_CCBIN NVCC_PREPEND_FLAGS NVCC_APPEND_FLAGS
NVCC_ENVIRONMENT := $(foreach name,$(NVCC_VARIABLES),$(if $($(name)),$(name)=$(call quote,$($(name)))))

# These compile nothing themselves, and under sudo must leave nothing in the build folder.
MAY_COMPILE := $(filter-out clean deps format install uninstall,$(or $(MAKECMDGOALS),all))

ifneq ($(CUDA),0)
NVCC_FOUND := $(shell for nvcc in $(or $(NVCC),nvcc $(addsuffix /bin/nvcc,$(CUDA_HOME) \
	$(CUDA_FOLDERS))); do command -v $$nvcc; done; true)
RECENT_NVCC := $(firstword $(foreach nvcc,$(NVCC_FOUND),$(call if_recent,$(nvcc))))
NVCC_ERROR := $(and $(RECENT_NVCC),$(MAY_COMPILE),$(shell $(NVCC_ENVIRONMENT) RETRY=$(CUDA) \
	.make/try-nvcc $(BUILD)/settings/nvcc-trial $(RECENT_NVCC) -std=c++17 $(KERNEL_FLAGS) $(NVCCFLAGS)))
NVCC_PATH := $(if $(NVCC_ERROR),,$(RECENT_NVCC))
endif

ifdef NVCC_PATH

NVCC_VERSION := $(call nvcc_version,$(NVCC_PATH))
ARCHS := $(or $(CUDA_ARCHS),$(filter $(patsubst sm_%,%,$(shell $(NVCC_PATH) --list-gpu-code)), \
	$(COMMON_ARCHS)))

# The driver compiles the oldest card's PTX for any card that has no machine code here.
OLDEST_ARCH := $(firstword $(shell printf '%s\n' $(ARCHS) | sort -n))
NVCC_FLAGS := -std=c++17 -O3 -lineinfo -Iinclude -Igpu -Xcompiler -fPIC,-Wall,-Wextra \
	$(if $(filter 1,$(WERROR)),-Werror all-warnings -Xcompiler -Werror) \
	-Wno-deprecated-gpu-targets \
	$(foreach arch,$(ARCHS),-gencode arch=compute_$(arch),code=sm_$(arch)) \
	-gencode arch=compute_$(OLDEST_ARCH),code=compute_$(OLDEST_ARCH) $(NVCCFLAGS)

# NVIDIA, Debian and conda each lay the toolkit out differently, but nvcc knows its own folders.
TOOLKIT_PATHS := $(shell $(NVCC_PATH) $(NVCCFLAGS) --dryrun -x cu -c /dev/null 2>&1 | \
	sed -En 's/^.. (INCLUDES|LIBRARIES)=//p' | tr -d '"')
CUDA_INCLUDES := $(filter -I%,$(TOOLKIT_PATHS))

# The runtime is static, so that the program also starts where there is no toolkit and no driver.
CUDA_LIBS := $(filter-out %/stubs,$(filter -L%,$(TOOLKIT_PATHS))) -lcudart_static -ldl -lrt -lstdc++
CUDA_SOURCES := $(filter-out %/absent.c,$(call files_under,gpu/cuda,*.c) \
	$(call files_under,gpu/cuda,*.cu))
CUDA_NOTE := Building with CUDA $(NVCC_VERSION) ($(NVCC_PATH)) for $(addprefix sm_,$(ARCHS)).

else

CUDA_SOURCES := gpu/cuda/absent.c
ifneq ($(CUDA),0)
OLD_NVCC := $(firstword $(NVCC_FOUND))
OLD_NVCC_PROBLEM = $(OLD_NVCC) is version $(or $(call nvcc_version,$(OLD_NVCC)),unknown)
NO_NVCC_PROBLEM := there is no $(or $(NVCC),nvcc on PATH, under CUDA_HOME or in \
	$(firstword $(CUDA_FOLDERS)))
LACKING_NVCC_NOTE = $(if $(OLD_NVCC),$(OLD_NVCC_PROBLEM),$(NO_NVCC_PROBLEM)). For the GPU, install \
	CUDA Toolkit 12 or later from https://developer.nvidia.com/cuda-downloads and run make again.
FAILING_NVCC_NOTE = $(RECENT_NVCC) cannot compile here ($(NVCC_ERROR)). For the GPU, install a newer \
	CUDA Toolkit, or name a compiler that this one takes, as in NVCCFLAGS='-ccbin g++-12', and run \
	make CUDA=1.
CUDA_NOTE := $(if $(filter 1,$(CUDA)),Cannot build with CUDA=1,Building for the CPU only): \
	$(if $(NVCC_ERROR),$(FAILING_NVCC_NOTE),$(LACKING_NVCC_NOTE))
CUDA_VERDICT := $(if $(filter 1,$(CUDA)),&& false)
endif

endif

REPORT_CUDA = $(if $(CUDA_NOTE),printf '%s\n' $(call quote,$(CUDA_NOTE)) >&2 $(CUDA_VERDICT))
