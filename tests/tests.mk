# The test programs, found by wildcard. tests/*/*.mk add targets of their own.

programs = $(patsubst %.c,$(BUILD)/%,$(wildcard $(1)))
helpers = $(call objects,$(filter-out $(1)/test_%,$(wildcard $(1)/*.c)))

ENGINE_TESTS := $(call programs,tests/engine/test_*.c)
UNIT_TESTS := $(call programs,tests/unit/test_*.c)
TOOLS := $(call programs,tests/tools/*.c)
BENCH_PROGRAMS := $(call programs,tests/bench/*.c)
REFERENCE := $(call helpers,tests/reference)

.PHONY: tools test-programs
tools: $(TOOLS)
test-programs: $(BUILD)/camsieve $(ENGINE_TESTS) $(UNIT_TESTS) $(TOOLS)

$(BUILD)/tests/%.o: PART_FLAGS = -Itests
$(BUILD)/tests/unit/%.o: PART_FLAGS = -Itests $(APP_FLAGS)

# PART_LIBS adds to the link line of a single program.
$(ENGINE_TESTS): %: %.c.o $(call helpers,tests/engine) $(REFERENCE) $(BUILD)/libcamsieve.a
	$(CC) $(LDFLAGS) -o $@ $^ $(PART_LIBS) -lcmocka $(ENGINE_LIBS)

$(UNIT_TESTS): %: %.c.o $(call helpers,tests/unit) \
		$(call objects,$(filter-out app/main.c,$(APP_SOURCES))) $(BUILD)/libcamsieve.a
	$(CXX) $(LDFLAGS) -o $@ $^ $(PART_LIBS) -lcmocka $(APP_LIBS) $(ENGINE_LIBS)

$(TOOLS): %: %.c.o $(REFERENCE)
	$(CC) $(LDFLAGS) -o $@ $^ $(PART_LIBS) -lX11 -lm

$(BENCH_PROGRAMS): %: %.c.o $(REFERENCE) $(BUILD)/libcamsieve.a
	$(CC) $(LDFLAGS) -o $@ $^ $(PART_LIBS) $(ENGINE_LIBS)

-include $(wildcard tests/*/*.mk)
