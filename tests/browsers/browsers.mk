# make test-browsers   Chromium and Firefox read -o pipewire through the camera portal. It needs
#                      Debian's chromium, firefox-esr, xdg-desktop-portal and xdg-desktop-portal-gtk,
#                      which are too large to be part of CI.

.PHONY: test-browsers

test-browsers:
	@$(MAKE) test TESTS=tests/browsers/pipewire/colours.bats
