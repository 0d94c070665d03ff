export CGO_ENABLED = 0

.PHONY: build demo showcase test test-all lint interop synth bench faults limits fuzz sample dist

build:
	go build -o bin/ ./cmd/...

demo: build
	@sh scripts/demo.sh

showcase: build
	@sh scripts/showcase.sh

test:
	go test -short ./...

test-all:
	go test -timeout 30m $(or $(PACKAGES),./...)

# golangci-lint caches findings by a file's content, together with the path at which it first saw
# the file. A cache that two checkouts shared would defeat the exclusions by path in .golangci.yml.
lint: export GOLANGCI_LINT_CACHE = $(CURDIR)/bin/lint-cache
lint: interop/node_modules
	test -z "$$(gofmt -l . | tee /dev/stderr)"
	go vet -tags interop ./...
	golangci-lint run
	shellcheck -x .ci/run scripts/*.sh interop/*.sh internal/operator/ci/github/actions/passport/*.sh
	cd interop && npm run --silent lint

interop: interop/node_modules
	sh interop/run.sh

interop/node_modules: interop/package-lock.json
	cd interop && npm ci --no-audit --no-fund
	touch $@

synth:
	go run ./internal/dev/fixture/synth $(if $(ANCHORS),-anchors) $(if $(INVENTORIES),-inventories "$(INVENTORIES)") "$(DIR)" $(SUBJECTS) $(EACH)

bench: build
	go run ./internal/dev/fixture/bench $(BENCH)

faults:
	bash -o pipefail -c "go test ./cmd/passport -run Interruptions -count 1 -timeout 0 -v -faults $(or $(FAULTS),0) | grep -E 'interruptions|FAIL|_test.go|^ok'"

limits:
	go test ./cmd/passport -run 'Past|AtOnce' -count 1 -timeout 0 -slow

fuzz:
	sh scripts/fuzz.sh $(or $(FUZZTIME),3m)

sample: build
	sh scripts/sample.sh

dist:
	sh scripts/dist.sh dist
