# make test-aarch64   cross-build the engine and run its tests under qemu-user; TESTS='FILE...' picks some
# make cuda-aarch64   compile the engine with CUDA for a Jetson Orin; nothing is linked or run

ARM_BUILD := $(BUILD)/aarch64
ARM_PACKAGES := $(abspath $(ARM_BUILD))/packages/usr
ARM_HEADERS := $(addprefix -isystem $(ARM_PACKAGES)/,include include/aarch64-linux-gnu)
ARM_TOOLS := CC=aarch64-linux-gnu-gcc CXX=aarch64-linux-gnu-g++ AR=aarch64-linux-gnu-ar WERROR=1
ARM_CHECKS := tests/portability/aarch64.bats
ALL_TESTS := $(filter-out $(ARM_CHECKS),$(ALL_TESTS))

ARM_CHOSEN = $(or $(TESTS),$(call files_under,tests/gpu,test_*.c) $(ARM_CHECKS))
ARM_PROGRAMS = $(patsubst %.c,$(ARM_BUILD)/%.emulated,$(filter %.c,$(ARM_CHOSEN)))
DIGESTS := tests/portability/digests

$(BUILD)/$(DIGESTS): %: %.c.o $(call helpers,tests/gpu/support) $(REFERENCE) $(BUILD)/libcamsieve.a
	$(call link,$(CC),$(CMOCKA_LIBS) $(ENGINE_LIBS))

# A script that starts the program beside it in the emulator.
$(BUILD)/%.emulated: $(BUILD)/%
	@printf '#!/bin/sh\nexec qemu-aarch64 -L /usr/aarch64-linux-gnu "$${0%%.emulated}" "$$@"\n' >$@
	@chmod +x $@

# Debian and Ubuntu name them differently, so take the names that this machine has.
ARM_JPEG = $(shell dpkg-query -Wf '$${db:Status-Status} $${Package}\n' 'libjpeg*turbo*' | \
	sed -n '/progs/d; s/^installed //p')

$(ARM_PACKAGES)/include/cmocka.h:
	$(call step,FETCH,'cmocka libjpeg') tests/portability/fetch-arm64 $(dir $(ARM_PACKAGES)) \
		libcmocka0 libcmocka-dev $(ARM_JPEG)

.PHONY: test-aarch64 cuda-aarch64

test-aarch64:
	@$(PACKAGES) install build test arm
	@$(TRY_MODEL)
	@$(MAKE) $(JOBS) all $(BUILD)/$(DIGESTS) $(ARM_PACKAGES)/include/cmocka.h
	@$(MAKE) $(JOBS) $(ARM_TOOLS) CUDA=0 BUILD=$(ARM_BUILD) CPPFLAGS='$(ARM_HEADERS)' \
		LDFLAGS='$(addsuffix $(ARM_PACKAGES)/lib/aarch64-linux-gnu,-L -Wl$(COMMA)-rpath=)' \
		$(ARM_PROGRAMS) $(ARM_BUILD)/$(DIGESTS).emulated
	@CAMSIEVE=$(abspath $(BUILD))/camsieve ARM_BUILD=$(abspath $(ARM_BUILD)) \
		CAMSIEVE_TEST_SCALE=$${CAMSIEVE_TEST_SCALE:-20} \
		tests/run $(ARM_PROGRAMS) $(filter-out %.c,$(ARM_CHOSEN))

# A toolkit for x86-64 has no libraries for ARM, but its headers serve.
cuda-aarch64:
	@$(PACKAGES) install arm
	@$(MAKE) $(ARM_PACKAGES)/include/cmocka.h
	@$(MAKE) $(JOBS) $(ARM_TOOLS) CUDA=1 CUDA_ARCHS=87 BUILD=$(ARM_BUILD)/cuda CPPFLAGS='$(ARM_HEADERS)' \
		NVCCFLAGS='-ccbin aarch64-linux-gnu-g++ -target-dir x86_64-linux' $(ARM_BUILD)/cuda/libcamsieve.a
