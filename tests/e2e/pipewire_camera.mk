# The camera of pipewire_camera.bash.

PIPEWIRE_CAMERA := $(BUILD)/tests/e2e/pipewire-camera

$(PIPEWIRE_CAMERA).c.%: private PART_FLAGS = $(TEST_FLAGS) $(APP_FLAGS)
$(PIPEWIRE_CAMERA): %: %.c.o
	$(call link,$(CC),$(call pkg_config,--libs libpipewire-0.3))

bats-programs: $(PIPEWIRE_CAMERA)
