package format

import (
	"fmt"
	"slices"
	"strings"

	"github.com/passport/passport/internal/model/change"
)

// maxAlternatives bounds the requirements of one side, since each is compared with all of the other's.
const maxAlternatives = 100

// oauthFlows are the names of OAuth flows in OpenAPI and A2A.
var oauthFlows = []string{
	"implicit", "password", "clientCredentials", "authorizationCode", "deviceAuthorization", "deviceCode",
}

// Security is what a caller must present, in OpenAPI's shape. The caller meets any one of the
// requirements, by presenting every scheme that it names, with the scopes that it lists.
type Security struct {
	Requirements []any
	Schemes      Object // the definitions of schemes, by name
}

// A credentialSet is the credentials and scopes that a caller has, or that a requirement asks for.
type credentialSet map[string]bool

func (s credentialSet) includes(other credentialSet) bool {
	for credential := range other {
		if !s[credential] {
			return false
		}
	}
	return true
}

// credential returns what a scheme is known by when it is compared with the other side.
//
// A scheme is known by what the caller sends, so renaming it changes nothing. But all tokens are sent
// alike, so a scheme that issues tokens is also known by its name if the other side has that name
// too, and otherwise by its issuer.
func (s Security) credential(name string, other Security) string {
	scheme := As[Object](s.Schemes[name])
	if scheme["type"] == nil {
		return name
	}

	sent := fmt.Sprintf("%q", []any{scheme["type"], scheme["in"], scheme["name"], scheme["scheme"]})
	issuesTokens := scheme["type"] == "oauth2" || scheme["type"] == "openIdConnect"
	ignoresCase := scheme["in"] == "header" || scheme["type"] == "http"
	switch {
	case issuesTokens && other.Schemes[name] != nil:
		return sent + name
	case issuesTokens:
		return sent + issuer(scheme)
	case ignoresCase:
		return strings.ToLower(sent)
	}
	return sent
}

// issuer returns the URLs from which a scheme's tokens come, as one string.
func issuer(scheme Object) string {
	urls := []any{scheme["openIdConnectUrl"]}
	flows := As[Object](scheme["flows"])
	for _, name := range oauthFlows {
		flow := As[Object](flows[name])
		urls = append(urls, flow["authorizationUrl"], flow["tokenUrl"])
	}
	return fmt.Sprintf("%q", urls)
}

// alternatives returns what each requirement asks for. Without requirements there is one
// alternative, which asks for nothing.
func (s Security) alternatives(other Security) []credentialSet {
	if len(s.Requirements) == 0 {
		return []credentialSet{{}}
	}
	var all []credentialSet
	for _, requirement := range s.Requirements {
		needed := credentialSet{}
		for name, scopes := range As[Object](requirement) {
			credential := s.credential(name, other)
			needed[credential] = true
			for _, scope := range As[[]any](scopes) {
				needed[fmt.Sprint(credential, "\x00", scope)] = true
			}
		}
		all = append(all, needed)
	}
	return all
}

// admits reports whether a caller meets one of some alternatives.
func admits(alternatives []credentialSet, caller credentialSet) bool {
	return slices.ContainsFunc(alternatives, caller.includes)
}

func admitsAll(alternatives, callers []credentialSet) bool {
	for _, caller := range callers {
		if !admits(alternatives, caller) {
			return false
		}
	}
	return true
}

// Security records whether every caller who was let in still is.
func (d Diff) Security(old, current Security) {
	const code = change.CodeSecurityRequirementsChanged
	before := change.Is(old.Requirements)
	after := change.Is(current.Requirements)
	rewritten := !before.Equal(after)

	if len(old.Requirements)+len(current.Requirements) > 2*maxAlternatives {
		if rewritten {
			d.Add(code, change.Indeterminate, change.ReasonTooManyAlternatives, "the credentials that it takes changed").
				At("security")
		}
		return
	}

	// Each alternative of one side stands for a caller who has just enough for it.
	oldAlternatives := old.alternatives(current)
	currentAlternatives := current.alternatives(old)
	anonymous := credentialSet{}
	var c *change.Change
	switch {
	case admits(oldAlternatives, anonymous) && !admits(currentAlternatives, anonymous):
		c = d.Add(change.CodeAccessNowRequiresAuth, change.Breaking, change.ReasonPreviouslyOpen,
			"it now declares that it needs credentials")
	case !admitsAll(currentAlternatives, oldAlternatives):
		c = d.Add(code, change.Breaking, change.ReasonSecurityRestricted, "credentials that were enough no longer are")
	case !admitsAll(oldAlternatives, currentAlternatives):
		c = d.Add(code, change.NonBreaking, change.ReasonSecurityRelaxed, "it takes further credentials, or fewer are enough")
	case rewritten:
		c = d.Add(code, change.Informational, change.ReasonSecurityRewritten, "the same callers are let in")
	default:
		return
	}

	c.At("security")
	// If the requirements read the same, it is a scheme that changed, and there is nothing to show here.
	if rewritten {
		c.Show(before, after)
	}
}

// Schemes records changes to the definitions of security schemes, which are at some path.
func (d Diff) Schemes(path []string, old, current Object) {
	change.EachMember(old, current, path, 1, func(at []string, before, after change.Value) {
		// A scheme that came or went matters only if a requirement names it, and Security sees to that.
		class := change.Informational
		if before.Present && after.Present {
			class = change.Indeterminate
		}
		d.Add(change.CodeSecuritySchemeChanged, class, change.ReasonSchemeDefinitionChanged, "a way to authenticate changed").
			At(at...).Show(before, after)
	})
}
