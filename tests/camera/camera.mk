# make test-cameras    run tests/camera/*.bats against real Linux drivers, all in one QEMU guest;
#                      TESTS='FILE...' picks some, and ONLY='REGEX' the tests in them

CAMERA_TESTS := $(filter tests/camera/%,$(ALL_TESTS))
ALL_TESTS := $(filter-out $(CAMERA_TESTS),$(ALL_TESTS))
CAMERA_PROGRAMS := $(call programs,tests/camera/*.c)
CAMERA_LIMIT_S ?= 3600

$(BUILD)/tests/camera/usb-camera: %: %.c.o
	$(call link,$(CC),)

.PHONY: test-cameras camera-programs

camera-programs: bats-programs $(CAMERA_PROGRAMS)

test-cameras:
	@$(PACKAGES) install build test
	@$(MAKE) $(JOBS) camera-programs
	@CAMSIEVE=$(abspath $(BUILD))/camsieve ONLY=$(call quote,$(value ONLY)) \
		LIMIT_S=$(CAMERA_LIMIT_S) tests/camera/run $(abspath $(or $(TESTS),$(CAMERA_TESTS)))
