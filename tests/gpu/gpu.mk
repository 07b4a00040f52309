# make gpu-kit    gather the tests that need a GPU in $(BUILD)/gpu-kit, for a machine that has one

# Wrap whatever the test has a wrapper for, so that the list stands once.
$(BUILD)/tests/gpu/cuda/test_copies: private PART_LIBS = \
	$$(nm $@.c.o | sed -n 's/.* T __wrap_/-Wl,--wrap=/p')

.PHONY: gpu-kit
gpu-kit: $(ENGINE_TESTS) tests/gpu/run-on-gpu
	rm -rf $(BUILD)/$@
	mkdir -p $(BUILD)/$@
	cp $^ $(BUILD)/$@
	strip --strip-debug $(BUILD)/$@/test_*
	cp -L $$(ldd $< | awk '/libcmocka/ { print $$3 }') $(BUILD)/$@
