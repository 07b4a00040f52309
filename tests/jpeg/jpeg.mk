# The GPU decoder's steps on the CPU. Unlike the engine's other tests, these reach inside it.

SERIAL_JPEG := $(call objects,tests/jpeg/serial.c)

$(BUILD)/tests/jpeg/%: private PART_FLAGS = $(TEST_FLAGS) -Igpu

$(BUILD)/tests/jpeg/test_steps: %: %.c.o $(SERIAL_JPEG) \
		$(call objects,$(addprefix tests/gpu/support/,harness.c jpegs.c)) $(BUILD)/libcamsieve.a
	$(call link,$(CC),$(CMOCKA_LIBS) $(ENGINE_LIBS))

$(BUILD)/tests/fuzz/fuzz_jpeg: $(SERIAL_JPEG)
