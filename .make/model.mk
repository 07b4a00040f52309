# The person model, which is no part of the sources. Plain make never fetches it.

MODEL_DIR := $(BUILD)/share/camsieve/models

# The folders below build, such as build/asan, share its download.
MODEL_DIRS := $(MODEL_DIR) $(if $(filter build/%,$(BUILD)),build/share/camsieve/models)

# For the recipes of targets that do without it when it cannot be had.
TRY_MODEL := .make/model try $(MODEL_DIRS)

# $(call copy_model,FOLDER): for the programs in a folder that goes to another machine.
copy_model = if [ -d $(MODEL_DIR) ]; then .make/model fetch $(MODEL_DIR) $(1)/share/camsieve/models; fi

.PHONY: model
model:
	@.make/model fetch $(MODEL_DIRS)
