// Example-engine is a small, real engine on the official MCP SDK. Its valuations
// are arithmetic on the letters of a ticker and mean nothing.
//
// It prints its endpoint and serves until it is interrupted. With -misbehave it
// earns each lower tier and each rejection:
//
//	example-engine -print-manifest > manifest.json
//	example-engine -misbehave flaky
package main

import (
	"flag"
	"fmt"
	"log"
	"maps"
	"slices"

	"github.com/passport/passport/internal/dev/example"
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("example-engine: ")
	var e example.Engine
	flag.StringVar(&e.Slug, "slug", "example-value", "the slug in the manifest")
	flag.StringVar(&e.Name, "name", "Example Value Engine", "the name in the manifest")
	flag.StringVar(&e.Version, "version", "1.0.0", "the version to declare and report")
	flag.StringVar(&e.Markets, "markets", "US", "the markets in the manifest, separated by commas")
	flag.StringVar(&e.Fault, "misbehave", "", "one fault to show:"+faultList())
	addr := flag.String("addr", "127.0.0.1:0", "the address to listen on")
	tokenEnv := flag.String("token-env", "", "require the bearer token in this environment `variable`")
	flag.BoolVar(&e.PlainJSON, "json", false, "reply with JSON in place of an event stream")
	flag.IntVar(&e.PageSize, "page-size", 0, "tools on each page of tools/list")
	printManifest := flag.Bool("print-manifest", false, "print the engine's manifest and exit")
	flag.Parse()
	_, known := example.Faults[e.Fault]
	if e.Fault != "" && !known {
		log.Fatalf("unknown fault %q; choose from:%s", e.Fault, faultList())
	}
	if *printManifest {
		fmt.Println(e.Manifest(*tokenEnv != ""))
		return
	}

	if err := example.Serve(*addr, *tokenEnv, e.Handler()); err != nil {
		log.Fatal(err)
	}
}

func faultList() (list string) {
	for _, name := range slices.Sorted(maps.Keys(example.Faults)) {
		list += fmt.Sprintf("\n  %-15s %s", name, example.Faults[name])
	}
	return list
}
