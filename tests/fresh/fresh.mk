# The last commit on minimal Debian systems. It needs root or sudo, and the network.

.PHONY: test-fresh

test-fresh:
	@$(PACKAGES) install fresh
	@$(if $(filter 0,$(shell id -u)),,sudo --preserve-env=http_proxy,https_proxy,no_proxy) env \
		$(foreach name,TESTS MIRROR SUITE KEEP,$(call assignment,$(name))) tests/fresh/run
