# The tests of the keys and the commands share a way to run them on a state.

$(call programs,tests/app/ui/keys/test_*.c tests/app/command/test_commands.c): \
	$(call helpers,tests/app/ui/keys)
