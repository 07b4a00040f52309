# The examples of docs/api.md, taken from the page and built as C and as C++.

EXAMPLES := $(addprefix $(BUILD)/tests/docs/,example to-nv12)

bats-programs: $(EXAMPLES:%=%-c) $(EXAMPLES:%=%-c++)

# Which of the page's blocks of C each one is.
example_block.example := 1
example_block.to-nv12 := 2

$(EXAMPLES:%=%.c): $(BUILD)/tests/docs/%.c: docs/api.md
	$(call step,DOC,$@) awk '/^```/ { is_wanted = $$0 == "```c" && ++seen == $(example_block.$*); next } \
		is_wanted' $< >$@

$(EXAMPLES:%=%-c): %-c: %.c $(BUILD)/libcamsieve.a
	$(call link,$(CC) $(C_FLAGS) $<,$(ENGINE_LIBS))

$(EXAMPLES:%=%-c++): %-c++: %.c $(BUILD)/libcamsieve.a
	$(call link,$(CXX) $(CXX_FLAGS) -Wpedantic -x c++ $< -x none,$(ENGINE_LIBS))
