# The program for late_damage.bats. It finds the modules beside itself.

UNDECODED := $(BUILD)/tests/e2e/camsieve-undecoded

$(UNDECODED): private PART_LIBS = -Wl,--wrap=camsieve_jpeg_needs_cpu
$(UNDECODED): $(call objects,tests/e2e/undecoded.c $(APP_SOURCES)) $(BUILD)/libcamsieve.a | $(MODULES)
	$(call link,$(CC),$(APP_LIBS) $(ENGINE_LIBS))
	@ln -sfnr $(BUILD)/modules $(@D)/modules

test-programs: $(if $(filter tests/e2e/late_damage.bats,$(CHOSEN_SCRIPTS)),$(UNDECODED))
