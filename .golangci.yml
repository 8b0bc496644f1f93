version: "2"
run:
  build-tags: [vulkan]
  timeout: 10m
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, misspell, nilerr, rowserrcheck, unconvert, usestdlibvars, wastedassign]
  settings:
    misspell:
      locale: UK
      mode: restricted
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
