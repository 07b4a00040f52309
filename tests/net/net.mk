# The person network's tests reach inside the engine. They are in tests/gpu/net, and use what is here.
#
# make net-tools   build person_net, and with CUDA time_gpu_net, in $(BUILD)/tests/net

NET_TESTS := $(call programs,tests/gpu/net/test_net.c tests/gpu/net/test_model_files.c \
	tests/gpu/net/test_cuda_net.c)
NET_TOOLS := $(call programs,tests/net/person_net.c $(if $(NVCC_PATH),tests/net/time_gpu_net.c))
NET_PARTS := $(call objects,tests/net/pictures.c tests/net/stand_in.c)
UNTIDIED += $(if $(NVCC_PATH),,tests/net/time_gpu_net.c)

$(BUILD)/tests/net/% $(NET_TESTS:=.%): private PART_FLAGS = $(TEST_FLAGS) $(ENGINE_FLAGS) \
	$(if $(NVCC_PATH),-DHAVE_CUDA $(call system_headers,$(CUDA_INCLUDES)))
$(call objects,tests/gpu/net/test_cuda_net.c): $(BUILD)/settings/nvcc

# The library comes before these on the link line, so it is named once more.
$(NET_TESTS): private PART_LIBS = $(BUILD)/libcamsieve.a
$(NET_TESTS): $(NET_PARTS) $(call objects,tests/net/cases.c tests/net/rule.c)

$(NET_TOOLS): %: %.c.o $(NET_PARTS) $(BUILD)/libcamsieve.a
	$(call link,$(CC),$(ENGINE_LIBS))

.PHONY: net-tools
net-tools: $(NET_TOOLS)

# Built with the tests, so that they cannot rot.
test-programs: $(if $(filter $(NET_TESTS),$(CHOSEN_PROGRAMS)),$(NET_TOOLS))

$(BUILD)/tests/fuzz/fuzz_model.%: private PART_FLAGS = -Itests -Igpu
