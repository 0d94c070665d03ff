package gate

import (
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/config/clientconfig"
	"github.com/passport/passport/internal/model/change"
)

// configChange returns a change to a server as a whole, which lies in a config and not in the server.
func configChange(server string, code change.Code, class change.Class, message string) change.Change {
	return change.Change{
		Code:       code,
		Class:      class,
		EntityKind: change.EntityEndpoint,
		EntityID:   server,
		Reason:     change.ReasonConfigChanged,
		Message:    message,
	}
}

// configChanges compares what the project says of a server now with what is locked. Either may be nil.
func (l *Lockfile) configChanges(name string, e *entry) []change.Change {
	locked := l.Servers[name]
	removal := configChange(name, change.CodeEndpointRemoved, change.Breaking, "it is locked, and no longer in the project's config")
	notLocked := configChange(name, change.CodeEndpointNotLocked, change.Indeterminate, "it is in the project's config, and not yet locked")
	switch {
	case e == nil && locked.Observation == nil:
		removal.Class = change.Informational
		return []change.Change{removal}
	case e == nil:
		return []change.Change{removal}
	case locked == nil && e.isIdle() && l.Version == 1:
		return nil
	case locked == nil:
		// One copy of a server that several configs had alike has been edited.
		if namesake := l.Servers[e.Name]; namesake != nil && namesake.Launch != nil {
			return launchChanges(name, *namesake.Launch, e.Launch, namesake.Launch.Differences(e.Launch))
		}
		return []change.Change{notLocked}
	}

	var changes []change.Change
	switch {
	case e.configs == nil, e.Skipped != "" && locked.Launch == nil:
	case locked.Launch != nil:
		changes = launchChanges(name, *locked.Launch, e.Launch, locked.Launch.Differences(e.Launch))
	case !e.Disabled:
		was := locked.Observation.Subject
		changes = launchChanges(name, clientconfig.Launch{Command: was.Command, URL: was.InputURL}, e.Launch, targetDifferences(was, e.Server))
	}
	switch {
	case e.isIdle() && locked.Observation != nil:
		removal.Message = "it is locked, and the project's config now disables it"
		changes = append(changes, removal)
	case !e.isIdle() && locked.Observation == nil:
		changes = append(changes, notLocked)
	}
	return changes
}

// launchChanges returns a change for each of some members in which two launches differ.
func launchChanges(server string, old, current any, members []string) []change.Change {
	before, _ := membersOf(old) // A launch holds only text.
	after, _ := membersOf(current)
	var changes []change.Change
	for _, member := range members {
		message := "what is launched has changed, in its " + strings.ReplaceAll(member, "_", " ")
		found := configChange(server, change.CodeLaunchChanged, change.Indeterminate, message)
		found.Path = canon.Path(member)
		oldValue := change.Member(before, member)
		newValue := change.Member(after, member)
		if oldValue.Equal(newValue) {
			found.Message += ", where a value is withheld"
		} else {
			found.Show(oldValue, newValue)
			found.WordDiff = nil
		}
		changes = append(changes, found)
	}
	return changes
}
