# make test-cameras    run tests/camera/*.bats against real Linux drivers, each in a QEMU guest;
#                      TESTS='FILE...' picks some, ONLY='REGEX' the tests in them,
#                      LOOPBACK='VERSION...' the versions of v4l2loopback, and FULL=1 repeats at
#                      full length

CAMERA_TESTS := $(filter tests/camera/%,$(ALL_TESTS))
ALL_TESTS := $(filter-out $(CAMERA_TESTS),$(ALL_TESTS)) tests/camera/host/run.bats
UNSANITIZED_TESTS += tests/camera/host/run.bats
CAMERA_PROGRAMS := $(call programs,tests/camera/*.c)
CAMERA_LIMIT_S ?= 1200

$(BUILD)/tests/camera/%: private PART_FLAGS = $(APP_FLAGS)

# A program starts slowly in the guest for each library that it loads, so each takes what it calls.
$(CAMERA_PROGRAMS): %: %.c.o $(BUILD)/tests/camera/libapp.a $(BUILD)/libcamsieve.a
	$(call link,$(CXX),-Wl$(COMMA)--as-needed $(APP_LIBS) $(ENGINE_LIBS))

$(BUILD)/tests/camera/libapp.a: $(call objects,$(filter-out app/main.c,$(APP_SOURCES)))
	$(call step,AR,$@) rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/tests/camera/clips/quirks.mjpeg: tests/camera/make-clips $(BUILD)/tests/tools/reference
	$(call step,CLIPS,$(@D)) $< $(@D) $(BUILD)/tests/tools/reference

.PHONY: test-cameras camera-programs

camera-programs: bats-programs $(CAMERA_PROGRAMS) $(BUILD)/tests/camera/clips/quirks.mjpeg

test-cameras:
	@$(PACKAGES) install build test camera
	@$(TRY_MODEL)
	@$(MAKE) $(JOBS) camera-programs
	@CAMSIEVE=$(abspath $(BUILD))/camsieve ONLY=$(call quote,$(value ONLY)) \
		FULL=$(FULL) LOOPBACK='$(LOOPBACK)' LIMIT_S=$(CAMERA_LIMIT_S) \
		tests/camera/run $(abspath $(or $(TESTS),$(CAMERA_TESTS)))
