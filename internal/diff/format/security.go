package format

import (
	"fmt"
	"slices"
	"strings"

	"github.com/passport/passport/internal/model/change"
)

// maxAlternatives bounds the ways to authenticate that are compared with each other.
const maxAlternatives = 100

// Security is what a caller must present, in OpenAPI's shape: any one of the
// requirements, and of that one every scheme, with its scopes.
type Security struct {
	Requirements []any
	Schemes      Object
}

// credential returns what a scheme is known by. That is what is sent, so renaming it
// changes nothing. Tokens all look alike, so a scheme that issues them is known by its
// name if the other side has that too, and else by its issuer.
func (s Security) credential(name string, other Security) string {
	scheme := As[Object](s.Schemes[name])
	sent := fmt.Sprintf("%q", []any{scheme["type"], scheme["in"], scheme["name"], scheme["scheme"]})
	switch issued := scheme["type"] == "oauth2" || scheme["type"] == "openIdConnect"; {
	case scheme["type"] == nil:
		return name
	case issued && other.Schemes[name] != nil:
		return sent + name
	case issued:
		issuer := []any{scheme["openIdConnectUrl"]}
		for _, name := range strings.Fields("implicit password clientCredentials authorizationCode deviceAuthorization deviceCode") {
			flow := As[Object](As[Object](scheme["flows"])[name])
			issuer = append(issuer, flow["authorizationUrl"], flow["tokenUrl"])
		}
		return fmt.Sprintf("%s%q", sent, issuer)
	case scheme["in"] == "header" || scheme["type"] == "http":
		return strings.ToLower(sent)
	}
	return sent
}

// alternatives returns each requirement as a set of credentials and their scopes.
func (s Security) alternatives(other Security) []map[string]bool {
	if len(s.Requirements) == 0 {
		return []map[string]bool{{}}
	}
	var all []map[string]bool
	for _, requirement := range s.Requirements {
		needs := map[string]bool{}
		for name, scopes := range As[Object](requirement) {
			name = s.credential(name, other)
			needs[name] = true
			for _, scope := range As[[]any](scopes) {
				needs[fmt.Sprint(name, "\x00", scope)] = true
			}
		}
		all = append(all, needs)
	}
	return all
}

// admits reports whether each of callers meets one of some requirements.
func admits(requirements, callers []map[string]bool) bool {
	return !slices.ContainsFunc(callers, func(has map[string]bool) bool {
		return !slices.ContainsFunc(requirements, func(needs map[string]bool) bool {
			for need := range needs {
				if !has[need] {
					return false
				}
			}
			return true
		})
	})
}

// Security records whether everyone who was let in still is.
func (d Diff) Security(old, current Security) {
	const code = change.CodeSecurityRequirementsChanged
	before, after, anonymous := change.Is(old.Requirements), change.Is(current.Requirements), []map[string]bool{{}}
	if len(old.Requirements)+len(current.Requirements) > 2*maxAlternatives {
		if !before.Equal(after) {
			d.Add(code, change.Indeterminate, change.ReasonTooManyAlternatives, "the credentials that it takes changed").At("security")
		}
		return
	}
	var c *change.Change
	switch a, b := old.alternatives(current), current.alternatives(old); {
	case admits(a, anonymous) && !admits(b, anonymous):
		c = d.Add(change.CodeAccessNowRequiresAuth, change.Breaking, change.ReasonPreviouslyOpen, "it now declares that it needs credentials")
	case !admits(b, a):
		c = d.Add(code, change.Breaking, change.ReasonSecurityRestricted, "credentials that were enough no longer are")
	case !admits(a, b):
		c = d.Add(code, change.NonBreaking, change.ReasonSecurityRelaxed, "it takes further credentials, or fewer are enough")
	case !before.Equal(after):
		c = d.Add(code, change.Informational, change.ReasonSecurityRewritten, "the same callers are let in")
	default:
		return
	}
	if c.At("security"); !before.Equal(after) { // otherwise it is a scheme that changed
		c.Show(before, after)
	}
}

// Schemes records changes to the definitions of security schemes, at some path.
func (d Diff) Schemes(path []string, old, current Object) {
	change.EachMember(old, current, path, 1, func(at []string, before, after change.Value) {
		class := change.Informational // until a requirement names it
		if before.Present && after.Present {
			class = change.Indeterminate
		}
		d.Add(change.CodeSecuritySchemeChanged, class, change.ReasonSchemeDefinitionChanged, "a way to authenticate changed").At(at...).Show(before, after)
	})
}
