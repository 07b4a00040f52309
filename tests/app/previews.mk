# These tests hold up the reading of a picture or of a folder, as a slow disk would.

PREVIEW_TESTS := $(call programs,tests/app/ui/preview/test_*.c)
$(PREVIEW_TESTS): $(call helpers,tests/app/ui/preview)
$(PREVIEW_TESTS): private PART_LIBS = -Wl,--wrap=picture_read -Wl,--wrap=opendir
