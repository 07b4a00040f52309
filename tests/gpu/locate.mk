# The test pretends that the program lies elsewhere.
$(BUILD)/tests/gpu/net/test_locate: private PART_LIBS = -Wl,--wrap=readlink
$(BUILD)/tests/gpu/net/test_locate.%: private PART_FLAGS = $(TEST_FLAGS) -Igpu
