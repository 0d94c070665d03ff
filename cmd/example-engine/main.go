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
	"context"
	"crypto/subtle"
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"net"
	"net/http"
	"os"
	"os/signal"
	"slices"
	"strings"
	"time"

	"github.com/passport/passport/internal/example"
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
	if _, known := example.Faults[e.Fault]; e.Fault != "" && !known {
		log.Fatalf("unknown fault %q; choose from:%s", e.Fault, faultList())
	}
	if *printManifest {
		fmt.Println(e.Manifest(*tokenEnv != ""))
		return
	}

	handler := e.Handler()
	if *tokenEnv != "" {
		handler = requireToken(os.Getenv(*tokenEnv), handler)
	}
	if err := serve(*addr, handler); err != nil {
		log.Fatal(err)
	}
}

func faultList() (list string) {
	for _, name := range slices.Sorted(maps.Keys(example.Faults)) {
		list += fmt.Sprintf("\n  %-15s %s", name, example.Faults[name])
	}
	return list
}

func requireToken(token string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		given, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
		if !ok || token == "" || subtle.ConstantTimeCompare([]byte(given), []byte(token)) != 1 {
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, "a bearer token is required", http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func serve(addr string, handler http.Handler) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return err
	}
	fmt.Printf("http://%s/mcp\n", listener.Addr())
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second}
	context.AfterFunc(ctx, func() { server.Close() })
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
