package setup

import (
	"runtime/debug"
	"testing"
)

func TestOnlyARevisionThatTheBuildKnowsIsPinned(t *testing.T) {
	stamp := []debug.BuildSetting{{Key: "vcs.revision", Value: "stamped"}}
	tests := map[string]struct {
		archive, version string
		settings         []debug.BuildSetting
		want             string
	}{
		"a clone":                          {version: "v0.2.0+dirty", settings: stamp, want: "stamped"},
		"an archive":                       {archive: "archived", version: "(devel)", want: "archived"},
		"an archive in another repository": {archive: "archived", settings: stamp, want: "archived"},
		"go install of a commit":           {version: "v0.0.0-20260101000000-0123456789ab", want: "0123456789ab"},
		"go install of a tag":              {version: "v0.2.0-rc.1", want: "v0.2.0-rc.1"},
		"a copy of the files":              {version: "(devel)"},
	}
	for name, test := range tests {
		info := &debug.BuildInfo{Main: debug.Module{Version: test.version}, Settings: test.settings}
		if got := revisionOf(test.archive, info); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}
