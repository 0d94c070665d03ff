package a2a

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/model/surface"
)

// A normalCard is a card with what v0.3 and v1.0 spell differently in one form, so that a move from
// one version to the other is no change in itself.
type normalCard struct {
	members object // the card as it was kept

	// An interface is known by its binding and URL, such as "JSONRPC https://example.com/a2a".
	// For each, interfaces has the set of its protocol versions, and interfaceDetails has a list of
	// what else the card says of it, such as a tenant.
	interfaces       object
	interfaceDetails object

	schemes  object // security schemes by name, in OpenAPI's shape
	features object
}

// interfaceMembers are the members of an interface that are no details.
var interfaceMembers = []string{"url", "protocolBinding", "transport", "protocolVersion"}

// schemeTypes has OpenAPI's type for each of the members in which v1.0 wraps a security scheme.
var schemeTypes = map[string]string{
	"apiKeySecurityScheme":        "apiKey",
	"httpAuthSecurityScheme":      "http",
	"oauth2SecurityScheme":        "oauth2",
	"openIdConnectSecurityScheme": "openIdConnect",
	"mtlsSecurityScheme":          "mutualTLS",
}

func normalize(section *surface.Section) *normalCard {
	members := format.As[object](section.Document.Decoded())
	card := &normalCard{
		members:          members,
		interfaces:       object{},
		interfaceDetails: object{},
		schemes:          object{},
		features:         object{},
	}
	card.collectInterfaces()

	for name, scheme := range format.As[object](members["securitySchemes"]) {
		card.schemes[name] = normalizeScheme(scheme)
	}

	maps.Copy(card.features, format.As[object](members["capabilities"]))
	extendedCard := members["supportsAuthenticatedExtendedCard"]
	if extendedCard != nil {
		card.features["extendedAgentCard"] = extendedCard
	}
	return card
}

func (c *normalCard) collectInterfaces() {
	// In v1.0 there is one list.
	for _, item := range format.As[[]any](c.members["supportedInterfaces"]) {
		declared := format.As[object](item)
		c.addInterface(declared["protocolBinding"], declared["url"], declared["protocolVersion"], declared)
	}

	// In v0.3 there is a main interface and a list of others, and all have the card's version.
	protocolVersion := c.members["protocolVersion"]
	if c.members["url"] != nil {
		binding := cmp.Or(format.As[string](c.members["preferredTransport"]), "JSONRPC")
		c.addInterface(binding, c.members["url"], protocolVersion, nil)
	}
	for _, item := range format.As[[]any](c.members["additionalInterfaces"]) {
		declared := format.As[object](item)
		c.addInterface(declared["transport"], declared["url"], protocolVersion, declared)
	}

	for _, details := range c.interfaceDetails {
		schematree.Sort(details)
	}
}

func (c *normalCard) addInterface(binding, address, protocolVersion any, declared object) {
	key := fmt.Sprint(binding, " ", address)
	versions, ok := c.interfaces[key].(object)
	if !ok {
		versions = object{}
		c.interfaces[key] = versions
	}
	versions[fmt.Sprint(protocolVersion)] = true

	for name, value := range declared {
		if value == "" || slices.Contains(interfaceMembers, name) {
			continue
		}
		c.interfaceDetails[key] = append(format.As[[]any](c.interfaceDetails[key]), object{name: value})
	}
}

// normalizeScheme gives a security scheme OpenAPI's shape, which v0.3 already has. In v1.0 a scheme
// is wrapped in one member that names its type.
func normalizeScheme(scheme any) any {
	// The JavaScript SDK serves the wrapper as {"scheme": {"$case": NAME, "value": SCHEME}}.
	union := format.As[object](format.As[object](scheme)["scheme"])
	if union["$case"] != nil {
		scheme = object{format.As[string](union["$case"]): union["value"]}
	}

	wrapper := format.As[object](scheme)
	if len(wrapper) != 1 {
		return scheme
	}
	for name, schemeType := range schemeTypes {
		inner, ok := wrapper[name].(object)
		if !ok {
			continue
		}
		inner["type"] = schemeType
		if inner["location"] != nil {
			inner["in"] = inner["location"]
			delete(inner, "location")
		}
		return inner
	}
	return scheme
}

// securityOf returns what the holder asks for. The holder is the card's members, or one of its skills.
func (c *normalCard) securityOf(holder object) format.Security {
	requirements := format.As[[]any](holder["security"])
	// In v1.0 a requirement is {"schemes": {NAME: {"list": SCOPES}}}.
	for _, item := range format.As[[]any](holder["securityRequirements"]) {
		requirement := object{}
		for name, scopes := range format.As[object](format.As[object](item)["schemes"]) {
			requirement[name] = format.As[[]any](format.As[object](scopes)["list"])
		}
		requirements = append(requirements, requirement)
	}
	return format.Security{Requirements: requirements, Schemes: c.schemes}
}

// requiredExtensions returns the set of extensions that a caller must support, by URI.
func (c *normalCard) requiredExtensions() map[string]bool {
	uris := map[string]bool{}
	for _, item := range format.As[[]any](c.features["extensions"]) {
		extension := format.As[object](item)
		if extension["required"] == true {
			uris[format.As[string](extension["uri"])] = true
		}
	}
	return uris
}
