# make test-chromium   read the virtual camera with Chromium's getUserMedia, in the guest. It needs
#                      Debian's chromium, and is too slow under emulation to be part of CI.

.PHONY: test-chromium

test-chromium:
	@WAIT_LIMIT_S=900 $(MAKE) test-cameras CAMERA_LIMIT_S=3600 TESTS=tests/camera/chromium/call.bats
