# The tests of the keys share a way to press them.

$(call programs,tests/app/ui/keys/test_*.c): $(call helpers,tests/app/ui/keys)
