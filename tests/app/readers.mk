# These tests put a reader of their own, __wrap_picture_read(), in place of the program's decoders.
# It adds to the flags of pipeline.mk, and so must sort after it.

$(addprefix $(BUILD)/tests/app/,command/test_controller options/test_config): \
	private PART_LIBS += -Wl,--wrap=picture_read
