# The tests of camera policy link the program's own objects, with fakes in place of these calls.

CAMERA_POLICY_TESTS := $(call programs,tests/app/source/camera/test_*.c)
CAMERA_FAKED_CALLS := access stat realpath __realpath_chk fopen open ioctl clock_gettime \
	wait_until_ns direct_feed_open videoio_feed_open pipewire_cameras_create message message_on_screen

$(CAMERA_POLICY_TESTS): $(call helpers,tests/app/source/camera)
$(CAMERA_POLICY_TESTS): private PART_LIBS = $(CAMERA_FAKED_CALLS:%=-Wl,--wrap=%)
