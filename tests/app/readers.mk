# These tests put a reader of their own, __wrap_picture_read(), in place of the program's decoders.
# It adds to the flags of pipeline.mk, and so must sort after it.

$(addprefix $(BUILD)/tests/app/,command/test_controller options/test_config): \
	private PART_LIBS += -Wl,--wrap=picture_read

# The tests of the readers themselves share a fixture, which counts the packets that are decoded.
$(call programs,tests/app/source/file/test_*.c): $(call helpers,tests/app/source/file)
$(call programs,tests/app/source/file/test_*.c): private PART_LIBS = -Wl,--wrap=avcodec_send_packet \
	-Wl,--wrap=avformat_find_stream_info
