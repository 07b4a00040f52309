# The test of the saved state lets the disk hang.

$(BUILD)/tests/app/resume/test_saved_state: private PART_LIBS = -Wl,--wrap=g_mkdir_with_parents
