package gate

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// A new code must be listed, or no policy could name it.
func TestEveryCodeIsListed(t *testing.T) {
	listed, used := strings.Fields(codes), map[string]bool{}
	literal := regexp.MustCompile(`"([A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+)"`)
	for _, dir := range strings.Fields("model/change diff/compare diff/contain diff/format gate diff/schemadiff") {
		fsys := os.DirFS("../" + dir)
		err := fs.WalkDir(fsys, ".", func(name string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
				return err
			}
			source, err := fs.ReadFile(fsys, name)
			for _, match := range literal.FindAllSubmatch(source, -1) {
				used[string(match[1])] = true
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if len(used) < 100 {
		t.Fatalf("found only %d codes", len(used))
	}
	for code := range used {
		has := func(suffix string) bool { return slices.Contains(listed, code+suffix) }
		if known := has("") || has("_RAISED") && has("_LOWERED") || has("_RESTRICTED") && has("_RELAXED"); !known {
			t.Errorf("codes.txt lacks %s", code)
		}
	}
}

func TestAPolicyNamesOnlyCodesThatExist(t *testing.T) {
	for code, exists := range map[string]bool{"CAPABILITY_REMOVED": true, "A2A_MODES_CHANGED": true, "PATTERN_RELAXED": true, "CAPABILITY_REMOVE": false} {
		p := Policy{FailOn: "never", Rules: []Rule{{Match: Match{Code: code}, FailOn: "breaking"}}}
		if _, err := p.check(); (err == nil) != exists {
			t.Errorf("%s: %v", code, err)
		}
	}
}
