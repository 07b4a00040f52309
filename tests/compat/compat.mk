# The tests of the released surface.

UNSANITIZED_TESTS += tests/compat/library.bats

bats-programs: $(BUILD)/tests/compat/gpus

$(BUILD)/tests/compat/%: private PART_FLAGS = $(APP_FLAGS)

$(BUILD)/tests/compat/gpus: $(call objects,tests/compat/gpus.c app/gpus.c app/json.c app/message.c)
	$(call link,$(CC),$(call pkg_config,--libs jansson) -pthread)

.PHONY: compat-root
bats-programs: $(if $(SANITIZE),,compat-root)

compat-root: private override DESTDIR = $(BUILD)/tests/compat/root
compat-root: private override PREFIX = /opt/camsieve
compat-root: private override LIBDIR = lib
compat-root: all
	@rm -rf $(DESTDIR) && $(INSTALLER) install >/dev/null
