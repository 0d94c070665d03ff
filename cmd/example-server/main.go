// Example-server is a small, real MCP server on the official SDK, in two releases
// that differ, with a page, catalog, cards and API around it. It is there to be
// observed, and its tools do nothing.
package main

import (
	"context"
	"flag"
	"log"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/passport/passport/internal/dev/example"
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("example-server: ")
	release := flag.Int("release", 1, "which release to be, 1 or 2")
	stdio := flag.Bool("stdio", false, "speak on standard input and output in place of HTTP")
	addr := flag.String("addr", "127.0.0.1:0", "the address to listen on")
	tokenEnv := flag.String("token-env", "", "require the bearer token in this environment `variable`")
	flag.Parse()
	if *release < 1 || *release > example.Releases {
		log.Fatalf("there is no release %d", *release)
	}

	var err error
	if *stdio {
		err = example.Notes(*release).Run(context.Background(), new(mcp.StdioTransport))
	} else {
		err = example.Serve(*addr, *tokenEnv, example.Site(*release))
	}
	if err != nil {
		log.Fatal(err)
	}
}
