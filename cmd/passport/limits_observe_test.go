//go:build unix

package main

import (
	"bytes"
	"crypto/ed25519"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/dev/fixture/testreg"
)

const (
	description = `{"openapi": "3.1.0", "info": {"title": "x", "version": "1"}, "paths": {%s}, "components": {"pathItems": {%s}}}`
	card        = `{"name": "x", "description": "x", "version": "1", "protocolVersion": "0.3.0", ` +
		`"url": "https://a.example", "capabilities": {}, "defaultOutputModes": [], "defaultInputModes": [%s], "skills": [%s]}`
	skill   = `{"id": "s#", "name": "s", "description": "s", "tags": []}`
	tool    = `{"name": "t#", "inputSchema": {"type": "object"}}`
	entries = `{"specVersion": "1.0", "entries": [%s]}`
	entry   = `{"identifier": "urn:air:a.example:x:#", "displayName": "x", "type": %q, "url": %q}`
	remotes = `{"$schema": "https://static.modelcontextprotocol.io/schemas/v1/server-card.schema.json", ` +
		`"name": "a.example/x", "version": "1", "description": "x", "remotes": [%s]}`
)

// toolServer is an MCP server with one list, whose pages page gives.
func toolServer(page func(number int) (items string, more bool)) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		var call struct {
			ID     json.RawMessage
			Method string
			Params struct{ Cursor string }
		}
		err := json.NewDecoder(request.Body).Decode(&call)
		if err != nil || call.ID == nil {
			w.WriteHeader(http.StatusAccepted)
			return
		}

		answer := `"error": {"code": -32601, "message": "no"}`
		switch call.Method {
		case "initialize":
			answer = `"result": {"protocolVersion": "2025-11-25", "capabilities": {"tools": {}},
				"serverInfo": {"name": "x", "version": "1"}}`
		case "tools/list":
			number, _ := strconv.Atoi(call.Params.Cursor) // The first page has no cursor.
			items, more := page(number)
			cursor := ""
			if more {
				cursor = fmt.Sprintf(`, "nextCursor": "%d"`, number+1)
			}
			answer = `"result": {"tools": [` + items + "]" + cursor + "}"
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"jsonrpc": "2.0", "id": %s, %s}`, call.ID, answer)
	}
}

func TestWhatServersSendPastItsLimits(t *testing.T) {
	heavy(t)
	r := &testreg.Registry{T: t, Dir: t.TempDir()}
	serve := func(kind string, handler func(n int) http.HandlerFunc) func(int) string {
		return func(n int) string {
			server := httptest.NewServer(handler(n))
			t.Cleanup(server.Close)
			return "inspect --allow-private --type " + kind + " " + server.URL + "/0"
		}
	}
	document := func(kind string, content func(n int) string) func(int) string {
		return serve(kind, func(n int) http.HandlerFunc {
			return func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, content(n)) }
		})
	}
	sized := func(kind, content string) func(int) string {
		return document(kind, func(n int) string { return padded(content, n) })
	}
	tools := func(page func(n, number int) (items string, more bool)) func(int) string {
		return serve("mcp", func(n int) http.HandlerFunc {
			return toolServer(func(number int) (string, bool) { return page(n, number) })
		})
	}
	// catalog declares n documents or endpoints, which each answers for.
	catalog := func(mediaType string, each http.HandlerFunc) func(int) string {
		return serve("ard", func(n int) http.HandlerFunc {
			return func(w http.ResponseWriter, request *http.Request) {
				if request.URL.Path != "/0" {
					each(w, request)
					return
				}
				fmt.Fprintf(w, entries, times(n, fmt.Sprintf(entry, mediaType, "/a/#"), ","))
			}
		})
	}
	signed := func(content func(n int) (card, keys string)) func(int) string {
		return serve("a2a", func(n int) http.HandlerFunc {
			card, keys := content(n)
			return func(w http.ResponseWriter, request *http.Request) {
				fmt.Fprint(w, map[string]string{"/0": card, "/keys": keys}[request.URL.Path])
			}
		})
	}
	saying := func(content string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, content) }
	}
	const openAPI, aiCatalog = "application/vnd.oai.openapi+json", "application/ai-catalog+json"
	for _, c := range []limit{
		{4 * mib, "too large", sized("ard", `{"specVersion": "1.0", "entries": []}`)},
		{2000, "more than 2000 entries", document("ard", func(n int) string {
			return fmt.Sprintf(entries, times(n, fmt.Sprintf(entry, "text/plain", "https://a.example/#"), ","))
		})},
		{4 * mib, "too large", sized("a2a", fmt.Sprintf(card, "", ""))},
		{2000, "more than 2000 skills", document("a2a", func(n int) string {
			return fmt.Sprintf(card, "", times(n, skill, ","))
		})},
		{15, "default modes", document("a2a", func(n int) string {
			return fmt.Sprintf(card, `"`+strings.Repeat("a", n*kib)+`"`, "")
		})},
		{mib, "too large", sized("mcp-server-card", `{"name": "a.example/x", "version": "1", "description": "x"}`)},
		{100, "more than 100 remotes", document("mcp-server-card", func(n int) string {
			return fmt.Sprintf(remotes, times(n, `{"type": "sse", "url": "https://a.example/#"}`, ","))
		})},
		{32 * mib, "too large", sized("openapi", fmt.Sprintf(description, "", ""))},
		{20_000, "more than 20000 operations", document("openapi", func(n int) string {
			return fmt.Sprintf(description, times(n, `"/#": {"get": {}}`, ","), "")
		})},
		{7, "payments expand", document("openapi", func(n int) string {
			return fmt.Sprintf(description,
				times(n, `"/#": {"get": {"x-payment-info": {"description": "`+strings.Repeat("a", mib)+`"}}}`, ","), "")
		})},
		{4_000_000, "lines, commas", document("openapi", func(n int) string {
			return "openapi: 3.1.0" + strings.Repeat("\n", n)
		})},
		{31, "aliases expand", document("openapi", func(n int) string {
			return "a: &a " + strings.Repeat("a", mib) + "\nb: [" + times(n, "*a", ",") + "]"
		})},
		{8 * mib, "too large", sized("page", "<!doctype html>")},
		{1000, "more than 1000 forms", document("page", func(n int) string {
			return "<!doctype html>" + times(n, `<form toolname="t#" tooldescription="t"></form>`, "")
		})},
		{509, "more than 512 deep", document("page", func(n int) string {
			return "<!doctype html><form toolname=t tooldescription=t>" + strings.Repeat("<div>", n)
		})}, // within html, body and form
		{16, "more than 16 links", document("page", func(n int) string {
			return "<!doctype html>" + times(n, `<link rel="ai-catalog" href="https://a.example/#">`, "")
		})},
		{5, "redirect", serve("openapi", func(n int) http.HandlerFunc {
			return func(w http.ResponseWriter, request *http.Request) {
				at, _ := strconv.Atoi(request.URL.Path[1:])
				if at < n {
					http.Redirect(w, request, fmt.Sprint("/", at+1), http.StatusFound)
				}
			}
		})},
		{1000, "page_limit", tools(func(n, number int) (string, bool) { return "", number+1 < n })},
		{20_000, "item_limit", tools(func(n, _ int) (string, bool) { return times(n, tool, ","), false })},
		{100, "too many levels", tools(func(n, _ int) (string, bool) { return `{"name": "t", "a": ` + nested(n-1) + "}", false })},
		{63, "64 MiB to save", tools(func(n, _ int) (string, bool) { // each 0 is saved on a line of 129 bytes
			return `{"name": "t", "a": ` + strings.Repeat("[", 58) + times(n*8*kib, "0", ",") + strings.Repeat("]", 58) + "}", false
		})},
		{15, "larger than 16 MiB", tools(func(n, _ int) (string, bool) { return padded("", n*mib), false })},
		{63, "more than 64 MiB", tools(func(n, number int) (string, bool) { return padded("", mib), number+1 < n })},
		{63, "only 64 documents", catalog(openAPI, saying(fmt.Sprintf(description, "", "")))},        // and the catalog
		{4, "or 64 MiB", catalog(openAPI, saying(padded(fmt.Sprintf(description, "", ""), 32*mib)))}, // four are fetched at once
		{16, "only 16 endpoints", serve("mcp-server-card", func(n int) http.HandlerFunc {
			return func(w http.ResponseWriter, request *http.Request) {
				if request.URL.Path != "/0" {
					toolServer(func(int) (string, bool) { return padded("", 15*mib), false })(w, request)
					return
				}
				fmt.Fprintf(w, remotes, times(n, `{"type": "streamable-http", "url": "http://`+request.Host+`/a/#"}`, ","))
			}
		})},
		{4, "4 catalogs deep", serve("ard", func(n int) http.HandlerFunc {
			return func(w http.ResponseWriter, request *http.Request) {
				at, _ := strconv.Atoi(request.URL.Path[1:])
				fmt.Fprintf(w, entries, times(min(1, n-at), fmt.Sprintf(entry, aiCatalog, fmt.Sprint("/", at+1)), ""))
			}
		})},
		{4, "more than 5000 declarations", catalog(aiCatalog, func(w http.ResponseWriter, request *http.Request) {
			fmt.Fprintf(w, entries, times(1000, fmt.Sprintf(entry, openAPI, "https://a.example"+request.URL.Path+"/#"), ","))
		})},
		{8, "only 8 key sets", catalog("application/a2a-agent-card+json", saying(signedCard(t, 1)))},
		{256 * kib, "too large", signed(func(n int) (string, string) { return signedCard(t, 1), padded(cardKeys(1), n) })},
		{4, "unverified", signed(func(n int) (string, string) { return signedCard(t, n), cardKeys(1) })},
		{16, "unverified", signed(func(n int) (string, string) { return signedCard(t, 1), cardKeys(n) })},
		{32, "32 requests of its own", serve("mcp", func(n int) http.HandlerFunc {
			return func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Type", "text/event-stream")
				fmt.Fprint(w, times(n, `data: {"jsonrpc": "2.0", "id": "s#", "method": "ping"}`+"\n\n", ""))
			}
		})},
		{32, "* /a", document("openapi", func(n int) string {
			var chain strings.Builder
			for i := 1; i < n; i++ {
				fmt.Fprintf(&chain, `"%d": {"$ref": "#/components/pathItems/%d"},`, i, i+1)
			}
			return fmt.Sprintf(description, `"/a": {"$ref": "#/components/pathItems/1"}`,
				fmt.Sprintf(`%s "%d": {"get": {}}`, &chain, n))
		})},
		{4, "HTTP 503", serve("openapi", func(n int) http.HandlerFunc {
			var tries atomic.Int64
			return func(w http.ResponseWriter, _ *http.Request) {
				if int(tries.Add(1)) < n {
					w.WriteHeader(http.StatusServiceUnavailable)
				}
			}
		})},
	} {
		c.try(r)
	}
}

var cardKey = ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))

// signedCard has some signatures, of which only the last is good. Its key is at /keys.
func signedCard(t *testing.T, signatures int) string {
	encode := base64.RawURLEncoding.EncodeToString
	plain, err := canon.Transform(fmt.Appendf(nil, card, "", ""))
	check(t, err)
	header := encode([]byte(`{"alg": "EdDSA", "jku": "/keys"}`))
	signature := encode(ed25519.Sign(cardKey, []byte(header+"."+encode(plain))))
	return fmt.Sprintf(`{"signatures": [%s{"protected": %q, "signature": %q}], %s`,
		strings.Repeat("{},", signatures-1), header, signature, plain[1:])
}

// cardKeys has some keys, of which only the last signs.
func cardKeys(n int) string {
	jwk := func(public []byte) string {
		return fmt.Sprintf(`{"kty": "OKP", "crv": "Ed25519", "x": %q}`, base64.RawURLEncoding.EncodeToString(public))
	}
	other := ed25519.NewKeyFromSeed(bytes.Repeat([]byte{1}, ed25519.SeedSize))
	return `{"keys": [` + strings.Repeat(jwk(other[ed25519.SeedSize:])+",", n-1) + jwk(cardKey[ed25519.SeedSize:]) + "]}"
}
