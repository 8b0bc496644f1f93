# Installing and packaging. docs/installing.md describes the results.
PREFIX ?= $(if $(filter 0,$(shell id -u)),/usr/local,$(HOME)/.local)

.PHONY: install uninstall dist dist-check ports

install: build ## Install under PREFIX: /usr/local for root, and otherwise ~/.local.
	@packaging/stage "$(DESTDIR)$(PREFIX)"
	@echo "Installed $(DESTDIR)$(PREFIX)/bin/yonder"

uninstall: ## Remove what install wrote. Worlds and settings stay.
	@packaging/stage --remove "$(DESTDIR)$(PREFIX)"

dist: build ## Write the packages of every port to dist/.
	@scripts/setup dist
	@packaging/dist $(PORTS)

dist-check: dist ## Try every way of installing, as an ordinary user outside the checkout.
	@scripts/setup test
	@packaging/check

ports: build ## Build every port and run it, or those in PORTS.
	@scripts/setup ports
	@packaging/ports/run $(PORTS)
