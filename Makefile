export CGO_ENABLED = 0

.PHONY: build demo test lint interop sample dist

build:
	go build -o bin/ ./cmd/...

demo: build
	@sh scripts/demo.sh

test:
	go test ./...

lint: interop/node_modules
	test -z "$$(gofmt -l . | tee /dev/stderr)"
	go vet -tags interop ./...
	golangci-lint run
	shellcheck -x .ci/run scripts/*.sh interop/*.sh
	cd interop && npm run --silent lint

interop: interop/node_modules
	sh interop/run.sh

interop/node_modules: interop/package-lock.json
	cd interop && npm ci --no-audit --no-fund
	touch $@

sample: build
	sh scripts/sample.sh

dist:
	sh scripts/dist.sh dist
