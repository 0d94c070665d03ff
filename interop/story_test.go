//go:build interop

package interop

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/dev/fixture/story"
	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/model/agent"
	"github.com/passport/passport/internal/observe"
)

var askingCommand = regexp.MustCompile(`passport ((?:search|show|diff) .*?) --registry `)

// TestReadersOfTheStory shows one site to the scripts that search it, read its past, and doctor its pages.
func TestReadersOfTheStory(t *testing.T) {
	t.Parallel()
	r := testreg.New(t, false)
	story.Tell(r)
	r.Examine("alpha", "1.0.0", "forbidden-tool")
	r.Agent("writer", "one", "ES256")
	r.Submit(r.Agent("critic", "two", "ES256").Reports("writer", "prose", agent.Success))
	site := t.TempDir() + "/site"
	deploy(r, site)

	for _, script := range []string{"pages", "search", "past"} {
		t.Run(script, func(t *testing.T) { mustRun(t, "node", "js/"+script+".js", site) })
	}
	t.Run("doctored", func(t *testing.T) {
		mustRun(t, "node", "js/doctored.js", site, testreg.New(t, false).Path("keys/jwks.json"))
	})
	t.Run("commands", func(t *testing.T) {
		passport := filepath.Join(buildPassport(t), "passport")
		asked := 0
		for _, page := range []string{"index.html", "e/files/states.html", "e/shelter/states.html"} {
			// A replay is left out, since no index has this package.
			for _, match := range askingCommand.FindAllStringSubmatch(string(r.Read("site/"+page)), -1) {
				args := append(strings.Fields(match[1]), "--registry", site, "--jwks", site+"/jwks.json")
				output, err := exec.Command(passport, args...).CombinedOutput()
				// No tool of this site deletes anything, so the search finds nothing.
				if err != nil && !strings.Contains(strings.ToLower(string(output)), "no tool") {
					t.Errorf("%s: %s: %v\n%s", page, match[1], err, output)
				}
				asked++
			}
		}
		if asked != 5 {
			t.Errorf("the pages print %d commands that ask about the past, want 5", asked)
		}
	})
	t.Run("feeds", func(t *testing.T) {
		titles := mustRun(t, "node", "js/feeds.js", site)
		if !strings.Contains(titles, "shelter: fully read; 1 breaking, 3 needs review (rehome, feed") {
			t.Errorf("no entry names the tools that broke:\n%s", titles)
		}
	})
}

// TestOddPagesAreAsSigned wants no server to be able to make its own honest page fail.
func TestOddPagesAreAsSigned(t *testing.T) {
	t.Parallel()
	const odd = `a\u0000\t\r\n \u00a0\u0085\ufeff\u200b\u200b\u202e\udb40\udc41\ufffd<&'\" | U+0041 😀\ue000 `
	long := strings.Repeat(`<\u200b`, 9000)
	var many, multiplying []string
	for i := range 400 {
		many = append(many, fmt.Sprintf(`"😀%[1]d":{},"\ue000%[1]d":{}`, i))
	}
	for i := range 7 {
		option := fmt.Sprintf(`{"$ref":"#/$defs/d%d"},`, i+1)
		multiplying = append(multiplying, fmt.Sprintf(`"d%d":{"anyOf":[%s{}],"properties":{"p":{}}}`, i, strings.Repeat(option, 9)))
	}
	withSchema := func(members string) string { return `{"name":"t","inputSchema":{` + members + `}}` }

	r := testreg.New(t, false)
	for slug, tools := range map[string]string{
		"text": `{"name":"` + odd + `","title":"` + odd + `","description":"` + odd + `",` +
			`"inputSchema":{"properties":{"` + odd + `":{"enum":["` + odd + `"],"description":"` + odd + `"}}}}`,
		"long":     `{"name":"` + long + `","description":"` + long + `","inputSchema":{"properties":{"` + long + `":{"description":"` + long + `"}}}}`,
		"abridged": numberedTools(300, strings.Repeat(`a\u007f`, 400)),
		"names":    `{"name":"a b"},{"name":"a/b"},{"name":"a b","title":"again"},{"name":"x","name":"repeated"},{"name":""}`,
		"numbers":  withSchema(`"properties":{"a":{"enum":[1.0,-0,-0.0,1e21,1E-7,0.10,1e400,1e-400,9007199254740993,1.50000000000000000001]}}`),
		"shapes": withSchema(`"required":true,"properties":{"__proto__":{"$ref":"#/constructor"},"a":true,"b":{"type":[1,"array"],"items":[]},` +
			`"c":{"$ref":"#/%zz"},"d":{"$ref":"#"},"e":{"$ref":"#/x/0"},"f":{"$ref":"#/x/length"},"g":{"$ref":"#/x/00"},"h":{"properties":null,"const":null},` +
			`"i":{"$ref":"#/a~1b%20c"},"j":{"allOf":[{"$ref":"#/properties/j"},3]},"k":{"$ref":"#/n"},"l":{"$ref":"#/%ff"}},"n":null,"x":[{"type":"string"}],"a/b c":{"type":"object"}`),
		"deep":        `{"name":"t","x":` + strings.Repeat("[", 90) + strings.Repeat("0,", 1400) + "0" + strings.Repeat("]", 90) + "}",
		"many":        withSchema(`"properties":{` + strings.Join(many, ",") + `}`),
		"multiplying": withSchema(`"properties":{"a":{"$ref":"#/$defs/d5"},"b":{"$ref":"#/$defs/d0"}},"$defs":{` + strings.Join(multiplying, ",") + `}`),
	} {
		server := testreg.NewServer(t)
		server.SetTools(tools)
		r.ObserveAt(slug, server.URL+"/mcp")
	}
	r.Publish()
	mustRun(t, "node", "js/honest.js", r.Path("site"))
}

func numberedTools(count int, description string) string {
	tools := make([]string, count)
	for i := range tools {
		tools[i] = fmt.Sprintf(`{"name":"t%d","description":"%s"}`, i, description)
	}
	return strings.Join(tools, ",")
}

// TestRealPagesAreAsSigned holds the browser's reading of schemas to the build's, on other people's schemas.
func TestRealPagesAreAsSigned(t *testing.T) {
	t.Parallel()
	data := os.Getenv("PASSPORT_TESTDATA")
	if data == "" {
		t.Skip("PASSPORT_TESTDATA is not set")
	}
	r := testreg.New(t, false)
	seen := testreg.Sightings{}
	for pattern, documentType := range map[string]string{
		"inventories/*@*.json":    "mcp",
		"openapi/*.yaml":          "openapi",
		"openapi-history/*-new.*": "openapi",
		"a2a/agent-card-*.json":   "a2a",
	} {
		files, _ := filepath.Glob(filepath.Join(data, pattern)) // The patterns are well formed.
		if len(files) == 0 {
			t.Fatalf("%s has no %s", data, pattern)
		}
		for _, file := range files {
			document, err := os.ReadFile(file)
			r.Check(err)
			observation, err := observe.File(document, documentType)
			r.Check(err)
			observation.Subject = target.Source{URL: "https://real.example/"}.Target()
			observation.InspectedAt = canon.FormatTime(testreg.Day(0))
			seen[fmt.Sprintf("%s-%d", documentType, len(seen))] = observation
		}
	}
	r.Record(seen)
	r.Publish()
	mustRun(t, "node", "js/honest.js", r.Path("site"))
}
