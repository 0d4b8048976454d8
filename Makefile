export CGO_ENABLED := 0

EVALS := build/evals$(shell go env GOEXE)
E2E_MODULES := $(patsubst %/package.json,%/node_modules,$(wildcard test/*/package.json))

.PHONY: build demo example-baseline test e2e test-installs lint release-binaries dist verify-dist archives

build:
	go build -trimpath -o $(EVALS) ./cmd/evals

# Needs Python 3, for the example product.
demo: build
	@scripts/demo.sh

# Saves the example's baseline and stored calls again, from its scripted model and judge. Exit 1 is its faults, which are on purpose.
example-baseline: build
	cd examples/helpdesk && rm -f .tessary/baseline.json && \
	  PYTHONDONTWRITEBYTECODE=1 python3 mock/run.py ../../$(EVALS) run --target 'python3 evals_driver.py' --judge openai:scripted \
	  --replay --save-baseline .tessary/baseline.json >/dev/null; [ $$? -le 1 ] && [ -f .tessary/baseline.json ] && \
	  rm -rf .tessary/runs .tessary/recordings .tessary/.cache

test:
	go test -trimpath ./...

# Needs Node.js, Python 3, Chromium, Firefox and actionlint.
e2e: build $(E2E_MODULES)
	go test -trimpath -tags e2e -count=1 -skip '^TestInstallFrom' ./test/...

# Installs the binaries in libexec/ each way that docs/install.md shows. Needs Node.js.
# It also runs the arm64 one if qemu-aarch64 is on the PATH, and the Windows one if EVALS_WINE names a Wine.
test-installs: build test/host/node_modules
	go test -trimpath -tags e2e -count=1 -v -run '^TestInstallFrom' ./test/packaging

# Needs golangci-lint, shellcheck and Node.js.
lint: PRELOAD = pkg/trace/recorder/preload/node.cjs
lint: viewer_template/node_modules test/record/node_modules
	golangci-lint run ./...
	shellcheck .ci/run scripts/*.sh $(filter-out %.cmd,$(wildcard bin/*))
	cd viewer_template && npm run lint
	viewer_template/node_modules/.bin/eslint --no-config-lookup --global require,process --rule '{no-undef: 2, no-unused-vars: 2, eqeqeq: 2, prefer-const: 2}' $(PRELOAD)
	viewer_template/node_modules/.bin/tsc --allowJs --checkJs --noEmit --strict --skipLibCheck --module nodenext --types node --typeRoots test/record/node_modules/@types $(PRELOAD)

%/node_modules: %/package-lock.json
	cd $* && npm ci --no-audit --no-fund
	@touch $@

release-binaries:
	scripts/release.sh

dist: release-binaries
	rm -rf libexec
	cp -R build/libexec libexec

verify-dist: release-binaries
	@diff -r build/libexec libexec || { echo "libexec/ is not what this source builds; run 'make dist'" >&2; exit 1; }
	@echo "libexec/ matches the source byte for byte"

archives:
	scripts/archives.sh
