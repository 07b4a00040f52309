# The tests of the installed files. Those of the Debian package are slow, and have their own target.

UNSANITIZED_TESTS += $(wildcard tests/install/*.bats)

.PHONY: test-deb

test-deb:
	@$(PACKAGES) install build test deb lintian
	@$(MAKE) test TESTS=tests/install/deb/package.bats
