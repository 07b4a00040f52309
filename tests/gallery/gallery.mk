# make gallery        draw the pictures of docs/gallery.md and docs/images/people.jpg, and write
#                     the page
# make gallery-costs  take the page's costs from reports of make bench-filters:
#                     CPU_REPORT=FILE, CUDA_REPORT=FILE or both

GALLERY := CAMSIEVE=$(abspath $(BUILD))/camsieve tests/gallery/gallery

.PHONY: gallery gallery-costs gallery-page

gallery: gallery-page model tools
	@$(GALLERY) pictures docs/images/gallery
	@$(GALLERY) people docs/images/people.jpg

gallery-costs:
	@$(GALLERY) costs tests/gallery/costs.json $(call quote,$(CPU_REPORT)) $(call quote,$(CUDA_REPORT))
	@$(MAKE) gallery-page

gallery-page: all
	@$(PACKAGES) install build test
	@$(GALLERY) page tests/gallery/costs.json >$(BUILD)/gallery.md
	@mv $(BUILD)/gallery.md docs/gallery.md
