package clientconfig

import (
	"maps"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/text"
)

// A settingKind says what becomes of a member of an entry that we do not act on.
type settingKind int

const (
	// unknownSetting is pinned and reported, since it may do anything.
	unknownSetting settingKind = iota
	// cosmeticSetting has no bearing on what runs or what is listed.
	cosmeticSetting
	// approvalSetting says which tools run unasked. It is pinned.
	approvalSetting
	// filterSetting hides some tools from the model.
	filterSetting
	// helperSetting is a command that the client runs to get headers.
	helperSetting
	// loginSetting has the client sign in. It is pinned, and is read by [expander.login].
	loginSetting
	// unusedSetting would say what is launched, but is misspelt, faulty or overridden.
	unusedSetting
)

var settingKeys = map[settingKind]string{
	cosmeticSetting: "description name title icon gallery version source $comment _comment comment required " +
		"timeout startup_timeout_sec startup_timeout_ms tool_timeout_sec",
	approvalSetting: "trust autoApprove alwaysAllow default_tools_approval_mode",
	filterSetting:   "tools includeTools excludeTools disabledTools enabled_tools disabled_tools " + fileFilter,
	helperSetting:   "headersHelper http_headers_helper",
	loginSetting:    "oauth auth authProviderType targetAudience targetServiceAccount scopes oauth_resource",
	unusedSetting:   "command args arg arguments cwd url httpUrl serverUrl registryBaseUrl",
}

func kindOf(key string) settingKind {
	for kind, keys := range settingKeys {
		if slices.Contains(strings.Fields(keys), key) {
			return kind
		}
	}
	return unknownSetting
}

// allNotes returns the entry's notes, and one for each setting that is not honoured.
func (e *entry) allNotes() []string {
	for _, key := range slices.Sorted(maps.Keys(e.settings)) {
		switch kindOf(key) {
		case cosmeticSetting, approvalSetting, loginSetting:
		case filterSetting:
			filter := "its " + text.Quote(key)
			if key == fileFilter {
				filter = "the file's filter of tools"
			}
			e.notef("%s is not applied, so the tools that it hides are read too", filter)
		case helperSetting:
			e.notef("its %s is not run, so the headers that it gives are not sent", text.Quote(key))
		case unknownSetting, unusedSetting:
			if e.skipped == "" {
				e.notef("its %s is not applied", text.Quote(key))
			}
		}
	}
	slices.Sort(e.notes)
	return slices.Compact(e.notes)
}
