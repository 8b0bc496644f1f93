# The "vulkan" tag keeps GLFW from linking OpenGL.
GO_FLAGS := -trimpath -tags=vulkan
# GLFW is built for one window system. WAYLAND=1 picks Wayland, as does a desktop that has no XWayland.
WAYLAND ?= $(if $(DISPLAY),,$(WAYLAND_DISPLAY))
# GCC warns, wrongly, of an overflow in ImGui.
export CGO_CXXFLAGS ?= -O2 -g -Wno-stringop-overflow
# scripts/setup puts Go and golangci-lint here when the machine has none.
export PATH := $(CURDIR)/.tools/bin:$(PATH):/usr/local/go/bin
comma := ,

.PHONY: run build test lint api soak bench shaders clean

run: ## Open the client, or with no display render a picture.
	@scripts/setup run
	@$(MAKE) --no-print-directory build
	@if [ -n "$(if $(WAYLAND),$$WAYLAND_DISPLAY,$$DISPLAY)" ]; then bin/yonder play $(ARGS); \
	else bin/yonder shot --out yonder.png $(ARGS) && echo "There is no display, so the picture is in $(CURDIR)/yonder.png"; fi

build: ## Write bin/yonder.
	@scripts/setup $(if $(WAYLAND),wayland,build)
	go build $(GO_FLAGS)$(if $(WAYLAND),$(comma)wayland) -ldflags "$$(packaging/version ldflags)" -o bin/yonder ./cmd/yonder

test: ## Run every test, the actors' under the race detector.
	@scripts/setup test
	go test $(GO_FLAGS) -timeout 20m $$(go list $(GO_FLAGS) ./... | grep -v /actors)
	go test $(GO_FLAGS) -timeout 20m -race ./actors/...

# With -trimpath it finds the C libraries that the tests have compiled.
lint:
	@scripts/setup lint
	GOFLAGS="$$(go env GOFLAGS) -trimpath" golangci-lint run ./...
	go vet $(GO_FLAGS) ./...

api: ## Compare the exported Go API with the releases'.
	@scripts/setup build
	@scripts/api

soak: ## Run the long forms of the tests, among them a 30-minute flight.
	@scripts/setup test
	YONDER_SOAK=1 go test $(GO_FLAGS) -p 1 -count 1 -timeout 4h -run Soak -v ./...

bench: build ## Print the figures of docs/performance.md for this machine.
	@scripts/setup bench
	@scripts/bench

shaders: ## Compile the GLSL that has changed.
	@scripts/setup test
	go generate ./render/internal/shaders

clean:
	rm -rf bin dist yonder.png

-include packaging/*.mk
