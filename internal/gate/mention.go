package gate

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/gate/uses"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
)

// findMentions gives the first break of each tool or prompt the places in the project that name it.
func (r *Result) findMentions(ctx context.Context, policy *Policy) {
	serverNames := map[string]string{}
	for _, server := range r.Servers {
		if server.entry != nil {
			serverNames[server.Name] = server.entry.Name
		}
	}
	var names []uses.Name
	firstBreaks := map[uses.Name]int{}
	for i, f := range r.Findings {
		name := uses.Name{Server: serverNames[f.Server], Tool: f.EntityID}
		isCalledByName := f.Kind == surface.Tool || f.Kind == surface.Prompt
		if f.Class == change.Breaking && isCalledByName && !slices.Contains(names, name) {
			names = append(names, name)
			firstBreaks[name] = i
		}
	}
	if len(names) == 0 {
		return
	}

	// A policy names the tools that it waives, which is no use of them.
	policyFile, _ := filepath.Abs(policy.file)
	mentions, err := uses.Find(ctx, r.lockfile.dir(), names, filepath.Base(r.lockfile.file), policyFile)
	if err != nil {
		r.warnf("not all of the project was searched for the tools that broke: %s", text.Visible(err.Error()))
	}
	for name, i := range firstBreaks {
		r.Findings[i].Mentions = mentions[name]
	}
}
