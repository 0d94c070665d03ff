package a2a

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
)

type object = format.Object

// A card has what the two versions spell differently in one form.
type card struct {
	members    object
	interfaces object // the protocol versions of each binding and URL
	details    object // what else it says of each, such as a tenant
	schemes    object
	features   object
}

var schemeTypes = map[string]string{
	"apiKeySecurityScheme": "apiKey", "httpAuthSecurityScheme": "http", "oauth2SecurityScheme": "oauth2",
	"openIdConnectSecurityScheme": "openIdConnect", "mtlsSecurityScheme": "mutualTLS",
}

func open(s *surface.Section) card {
	c := card{members: format.As[object](s.Document.Decoded()), interfaces: object{}, details: object{}, schemes: object{}, features: object{}}
	offer := func(binding, url, version any, whole object) {
		key := fmt.Sprint(binding, " ", url)
		if c.interfaces[key] == nil {
			c.interfaces[key] = object{}
		}
		format.As[object](c.interfaces[key])[fmt.Sprint(version)] = true
		for name, v := range whole {
			if !slices.Contains([]string{"url", "protocolBinding", "transport", "protocolVersion"}, name) && v != "" {
				c.details[key] = append(format.As[[]any](c.details[key]), object{name: v})
			}
		}
	}
	m := c.members
	for _, item := range format.As[[]any](m["supportedInterfaces"]) {
		i := format.As[object](item)
		offer(i["protocolBinding"], i["url"], i["protocolVersion"], i)
	}
	if m["url"] != nil {
		offer(cmp.Or(format.As[string](m["preferredTransport"]), "JSONRPC"), m["url"], m["protocolVersion"], nil)
	}
	for _, item := range format.As[[]any](m["additionalInterfaces"]) {
		i := format.As[object](item)
		offer(i["transport"], i["url"], m["protocolVersion"], i)
	}
	for _, details := range c.details {
		schematree.Sort(details)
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

// required returns the set of extensions that a caller must support.
func (c card) required() object {
	uris := object{}
	for _, item := range format.As[[]any](c.features["extensions"]) {
		if extension := format.As[object](item); extension["required"] == true {
			uris[format.As[string](extension["uri"])] = true
		}
	}
	return uris
}

// Compare implements [format.Format].
func (Format) Compare(d format.Diff, old, current *surface.Section) {
	a, b := open(old), open(current)
	d.Members(nil, a.members, b.members, "supportedInterfaces", "url", "preferredTransport", "additionalInterfaces", "protocolVersion", "capabilities",
		"supportsAuthenticatedExtendedCard", "security", "securityRequirements", "securitySchemes", "defaultInputModes", "defaultOutputModes")
	change.EachMember(a.interfaces, b.interfaces, nil, 1, func(key []string, before, after change.Value) {
		switch about := d.Entity(change.EntityInterface, key[0]); {
		case !after.Present:
			about.Add(change.CodeEndpointRemoved, change.Breaking, change.ReasonNoLongerDeclared, "its card no longer declares it")
		case !before.Present:
			about.Add(change.CodeEndpointAdded, change.NonBreaking, change.ReasonNewlyDeclared, "its card now declares it")
		default:
			versions := func(side change.Value) change.Value { return change.Is(change.Names(format.As[object](side.V), nil)) }
			about.Add(change.CodeProtocolVersionChanged, change.Indeterminate, change.ReasonDeclaredRevisionChanged, "it declares other versions of A2A").Show(versions(before), versions(after))
		}
	})
	change.EachMember(a.details, b.details, nil, 1, func(key []string, before, after change.Value) {
		if a.interfaces[key[0]] != nil && b.interfaces[key[0]] != nil {
			d.Entity(change.EntityInterface, key[0]).Member(nil, before, after)
		}
	})
	d.Features(a.features, b.features)
	change.EachMember(a.required(), b.required(), nil, 1, func(uri []string, _, after change.Value) {
		if after.Present {
			d.Entity(change.EntityExtension, uri[0]).Add(change.CodeServerCapabilitiesChanged, change.Breaking, change.ReasonExtensionNowRequired, "callers must now support it")
		}
	})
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
	class, reason, message := change.NonBreaking, change.ReasonMediaTypeAdded, "it has a further media type"
	for _, mode := range format.As[[]any](before) {
		switch covered := slices.ContainsFunc(format.Covering(fmt.Sprint(mode)), func(name string) bool { return offered[name] }); {
		case !covered:
			class, reason, message = change.Breaking, change.ReasonMediaTypeRemoved, "it no longer has a media type"
		case !offered[fmt.Sprint(mode)] && (name == "outputModes" || name == "defaultOutputModes") && class != change.Breaking:
			class, reason, message = change.Indeterminate, change.ReasonMediaTypeWidened, "it may now answer in other media types"
		}
	}
	if x, y := change.Is(before), change.Is(after); !x.Equal(y) {
		d.Add(change.CodeA2AModesChanged, class, reason, message).At(name).Show(x, y)
	}
}

func signature(d format.Diff, old, current *surface.Signature) {
	a, b := cmp.Or(old, &surface.Signature{Status: "unsigned"}), cmp.Or(current, &surface.Signature{Status: "unsigned"})
	class := change.Informational
	if a.Status == "verified" || b.Status == "invalid" {
		class = change.Indeterminate
	}
	if a.Status != b.Status {
		d.Add(change.CodeA2ASignatureChanged, class, change.ReasonSignatureStatusChanged, "the check of its signature came out otherwise").Show(change.Is(a.Status), change.Is(b.Status))
	} else if a.Key != b.Key {
		d.Add(change.CodeA2ASignatureChanged, class, change.ReasonSigningKeyChanged, "another key signs it").Show(change.Is(a.Key), change.Is(b.Key))
	}
}
