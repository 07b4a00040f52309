# make gpu-kit    gather the tests that need a GPU in $(BUILD)/gpu-kit, for a machine that has one

# Wrap whatever the test has a wrapper for, so that the list stands once.
$(BUILD)/tests/gpu/cuda/test_copies $(BUILD)/tests/gpu/jpeg/test_decoder: private PART_LIBS = \
	$$(nm $@.c.o | sed -n 's/.* T __wrap_/-Wl,--wrap=/p')

$(BUILD)/tests/gpu/frame/test_pinning.% $(BUILD)/tests/gpu/jpeg/test_decoder.%: \
	private PART_FLAGS = $(TEST_FLAGS) -Igpu

.PHONY: gpu-kit
gpu-kit: $(ENGINE_TESTS) tests/gpu/run-on-gpu
	@$(TRY_MODEL)
	rm -rf $(BUILD)/$@
	mkdir -p $(BUILD)/$@
	cp $^ $(BUILD)/$@
	$(call copy_model,$(BUILD)/$@)
	strip --strip-debug $(BUILD)/$@/test_*
	cp -L $$(ldd $< | awk '/libcmocka|libjpeg/ { print $$3 }') $(BUILD)/$@
