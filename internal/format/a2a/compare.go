package a2a

import (
	"cmp"
	"fmt"
	"maps"

	"github.com/passport/passport/internal/change"
	"github.com/passport/passport/internal/format"
	"github.com/passport/passport/internal/surface"
)

type object = format.Object

// A card has what the two versions spell differently in one form.
type card struct {
	members    object
	interfaces object // the protocol versions of each binding and URL
	schemes    object
	features   object
}

var schemeTypes = map[string]string{
	"apiKeySecurityScheme": "apiKey", "httpAuthSecurityScheme": "http", "oauth2SecurityScheme": "oauth2",
	"openIdConnectSecurityScheme": "openIdConnect", "mtlsSecurityScheme": "mutualTLS",
}

func open(s *surface.Section) card {
	c := card{members: format.As[object](s.Document.Decoded()), interfaces: object{}, schemes: object{}, features: object{}}
	offer := func(binding, url, version any) {
		key := fmt.Sprint(binding, " ", url)
		if c.interfaces[key] == nil {
			c.interfaces[key] = object{}
		}
		format.As[object](c.interfaces[key])[fmt.Sprint(version)] = true
	}
	m := c.members
	for _, item := range format.As[[]any](m["supportedInterfaces"]) {
		i := format.As[object](item)
		offer(i["protocolBinding"], i["url"], i["protocolVersion"])
	}
	if m["url"] != nil {
		offer(cmp.Or(format.As[string](m["preferredTransport"]), "JSONRPC"), m["url"], m["protocolVersion"])
	}
	for _, item := range format.As[[]any](m["additionalInterfaces"]) {
		offer(format.As[object](item)["transport"], format.As[object](item)["url"], m["protocolVersion"])
	}
	for name, scheme := range format.As[object](m["securitySchemes"]) {
		if union := format.As[object](format.As[object](scheme)["scheme"]); union["$case"] != nil { // as the JavaScript SDK serves it
			scheme = object{format.As[string](union["$case"]): union["value"]}
		}
		c.schemes[name] = scheme
		for wrapper, inner := range format.As[object](scheme) {
			if inner, ok := inner.(object); ok && schemeTypes[wrapper] != "" && len(format.As[object](scheme)) == 1 {
				if inner["type"], c.schemes[name] = schemeTypes[wrapper], inner; inner["location"] != nil {
					inner["in"] = inner["location"]
					delete(inner, "location")
				}
			}
		}
	}
	maps.Copy(c.features, format.As[object](m["capabilities"]))
	if extended := m["supportsAuthenticatedExtendedCard"]; extended != nil {
		c.features["extendedAgentCard"] = extended
	}
	return c
}

// security returns what the card, or one of its skills, asks for.
func (c card) security(of object) format.Security {
	s := format.Security{Requirements: format.As[[]any](of["security"]), Schemes: c.schemes}
	for _, item := range format.As[[]any](of["securityRequirements"]) {
		requirement := object{}
		for name, scopes := range format.As[object](format.As[object](item)["schemes"]) {
			requirement[name] = format.As[[]any](format.As[object](scopes)["list"])
		}
		s.Requirements = append(s.Requirements, requirement)
	}
	return s
}

// Compare implements [format.Format].
func (Format) Compare(d format.Diff, old, current *surface.Section) {
	a, b := open(old), open(current)
	d.Members(nil, a.members, b.members, "supportedInterfaces", "url", "preferredTransport", "additionalInterfaces", "protocolVersion", "capabilities",
		"supportsAuthenticatedExtendedCard", "security", "securityRequirements", "securitySchemes", "defaultInputModes", "defaultOutputModes")
	change.EachMember(a.interfaces, b.interfaces, nil, 1, func(key []string, before, after change.Value) {
		switch about := d.Entity("endpoint", key[0]); {
		case !after.Present:
			about.Add("ENDPOINT_REMOVED", change.Breaking, "NO_LONGER_DECLARED", "its card no longer declares it")
		case !before.Present:
			about.Add("ENDPOINT_ADDED", change.NonBreaking, "NEWLY_DECLARED", "its card now declares it")
		default:
			versions := func(side change.Value) change.Value { return change.Is(change.Names(format.As[object](side.V), nil)) }
			about.Add("PROTOCOL_VERSION_CHANGED", change.Indeterminate, "DECLARED_REVISION_CHANGED", "it declares other versions of A2A").Show(versions(before), versions(after))
		}
	})
	d.Features(a.features, b.features)
	d.Schemes([]string{"securitySchemes"}, a.schemes, b.schemes)
	d.Security(a.security(a.members), b.security(b.members))
	for _, name := range []string{"defaultInputModes", "defaultOutputModes"} {
		modes(d, name, a.members[name], b.members[name])
	}
	signature(d, old.Signature, current.Signature)

	d.List(format.List{Kind: surface.Skill, Both: func(d format.Diff, old, current surface.Capability) {
		x, y := format.As[object](old.Normal()), format.As[object](current.Normal())
		d.Members(nil, x, y, "inputModes", "outputModes", "security", "securityRequirements")
		// A skill that says nothing of its own has what its card says.
		own := func(name string, skill object, c card, fallback string) any {
			if len(format.As[[]any](skill[name])) > 0 {
				return skill[name]
			}
			return c.members[fallback]
		}
		for _, names := range [][2]string{{"inputModes", "defaultInputModes"}, {"outputModes", "defaultOutputModes"}} {
			if !change.Member(x, names[0]).Equal(change.Member(y, names[0])) {
				modes(d, names[0], own(names[0], x, a, names[1]), own(names[0], y, b, names[1]))
			}
		}
		if before, after := a.security(x), b.security(y); len(before.Requirements)+len(after.Requirements) > 0 {
			if len(before.Requirements) == 0 {
				before = a.security(a.members)
			} else if len(after.Requirements) == 0 {
				after = b.security(b.members)
			}
			d.Security(before, after)
		}
	}}, old, current)
}

func modes(d format.Diff, name string, before, after any) {
	offered := map[string]bool{}
	for _, mode := range format.As[[]any](after) {
		offered[fmt.Sprint(mode)] = true
	}
	class, reason, message := change.NonBreaking, "MEDIA_TYPE_ADDED", "it has a further media type"
	for _, mode := range format.As[[]any](before) {
		if !offered[fmt.Sprint(mode)] && !offered["*/*"] {
			class, reason, message = change.Breaking, "MEDIA_TYPE_REMOVED", "it no longer has a media type"
		}
	}
	if x, y := change.Is(before), change.Is(after); !x.Equal(y) {
		d.Add("A2A_MODES_CHANGED", class, reason, message).At(name).Show(x, y)
	}
}

func signature(d format.Diff, old, current *surface.Signature) {
	a, b := cmp.Or(old, &surface.Signature{Status: "unsigned"}), cmp.Or(current, &surface.Signature{Status: "unsigned"})
	class := change.Informational
	if a.Status == "verified" || b.Status == "invalid" {
		class = change.Indeterminate
	}
	if a.Status != b.Status {
		d.Add("A2A_SIGNATURE_CHANGED", class, "SIGNATURE_STATUS_CHANGED", "the check of its signature came out otherwise").Show(change.Is(a.Status), change.Is(b.Status))
	} else if a.Key != b.Key {
		d.Add("A2A_SIGNATURE_CHANGED", class, "SIGNING_KEY_CHANGED", "another key signs it").Show(change.Is(a.Key), change.Is(b.Key))
	}
}
