# The example of docs/api.md, taken from the page and built as C and as C++.

EXAMPLE := $(BUILD)/tests/docs/example

bats-programs: $(EXAMPLE)-c $(EXAMPLE)-c++

$(EXAMPLE).c: docs/api.md
	$(call step,DOC,$<) sed -n '/^```c$$/,/^```$$/{/^```/!p}' $< >$@

$(EXAMPLE)-c: $(EXAMPLE).c $(BUILD)/libcamsieve.a
	$(call link,$(CC) $(C_FLAGS) $<,$(ENGINE_LIBS))

$(EXAMPLE)-c++: $(EXAMPLE).c $(BUILD)/libcamsieve.a
	$(call link,$(CXX) $(CXX_FLAGS) -Wpedantic -x c++ $< -x none,$(ENGINE_LIBS))
