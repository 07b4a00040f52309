# make soak         run the program for SOAK_SECONDS at SOAK_SIZE, under keys drawn from SOAK_SEED
#                   SOAK_INPUT=demo plays the live demo in place of a file of drawn people
# make test-soak    show that each check of that run fails when the program is sabotaged

SOAK_SECONDS ?= 1800
SOAK_SIZE ?= 640x360
SOAK_INPUT ?= people
SOAK_SEED ?= $(shell echo $$$$)

SOAK := $(BUILD)/tests/soak
SOAK_INPUTS := $(if $(filter demo,$(SOAK_INPUT)),,$(BUILD)/soak-inputs)
SOAK_PC := libavformat libavcodec libavutil jansson x11
SOAK_LIBS := $(call pkg_config,--libs $(SOAK_PC)) -lm
SOAK_JUDGES := $(call objects,tests/soak/verdict.c tests/soak/playback.c)
ALL_TESTS := $(filter-out tests/soak/sabotage.bats,$(ALL_TESTS))

$(SOAK)/%: private PART_FLAGS = $(TEST_FLAGS) $(APP_FLAGS) -fPIC

$(SOAK)/soak: $(call objects,$(addprefix tests/soak/,main.c keys.c program.c screen.c usage.c)) \
		$(SOAK_JUDGES)
	$(call link,$(CC),$(SOAK_LIBS))

$(SOAK)/test_verdict: $(SOAK)/test_verdict.c.o $(SOAK_JUDGES)
	$(call link,$(CC),$(CMOCKA_LIBS) $(SOAK_LIBS))

$(SOAK)/sabotage.so: $(SOAK)/sabotage.c.o
	$(call link,$(CC) -shared,$(call pkg_config,--libs jansson x11) -pthread -ldl)

.PHONY: soak test-soak

soak:
	@$(PACKAGES) install build test
	@$(MAKE) $(JOBS) all tools $(SOAK)/soak $(if $(SOAK_INPUTS),model)
	@rm -rf $(BUILD)/soak $(SOAK_INPUTS)
	@$(if $(SOAK_INPUTS),tests/soak/make-inputs $(BUILD)/tests/tools/figure $(SOAK_INPUTS) \
		$(call quote,$(SOAK_SIZE)))
	@tests/soak/with-xvfb $(SOAK)/soak $(BUILD)/camsieve $(BUILD)/soak \
		$(call quote,$(SOAK_SECONDS)) $(call quote,$(SOAK_SEED)) $(call quote,$(SOAK_SIZE)) \
		$(SOAK_INPUTS)

test-soak:
	@$(PACKAGES) install build test
	@$(MAKE) $(JOBS) $(SOAK)/soak $(SOAK)/sabotage.so
	@$(MAKE) test TESTS=tests/soak/sabotage.bats
