# Installing and packaging. docs/installing.md describes the results.
PREFIX ?= $(if $(filter 0,$(shell id -u)),/usr/local,$(HOME)/.local)

.PHONY: install uninstall dist dist-check portable

install: build ## Install under PREFIX: /usr/local for root, and otherwise ~/.local.
	@packaging/stage "$(DESTDIR)$(PREFIX)"
	@echo "Installed $(DESTDIR)$(PREFIX)/bin/yonder"

uninstall: ## Remove what install wrote. Worlds and settings stay.
	@packaging/stage --remove "$(DESTDIR)$(PREFIX)"

dist: build ## Write a tarball and a .deb to dist/.
	@packaging/dist

dist-check: dist ## Try every way of installing, as an ordinary user outside the checkout.
	@scripts/setup test
	@packaging/check

portable: ## Build all but the Vulkan and window layers for arm64, Windows and macOS.
	@scripts/setup build
	@packaging/portable
