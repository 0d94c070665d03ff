package gate

import (
	"errors"
	"slices"

	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
)

// A Volatile marks what differs at every listing of one server: one text, or its resources. Changes
// there are not reviewed. A tool, a parameter, a hint or a constraint can never be marked.
type Volatile struct {
	Server string `toml:"server" json:"server"`
	// Entity and Path name a text as a change to it does.
	Entity    string `toml:"entity" json:"entity,omitempty"`
	Path      string `toml:"path" json:"path,omitempty"`
	Resources bool   `toml:"resources" json:"resources,omitzero"`
}

// textReasons are those of a change to nothing but a text.
var textReasons = []change.Reason{
	change.ReasonDescriptionChanged, change.ReasonTitleChanged, change.ReasonInstructionsChanged, change.ReasonDefaultChanged,
	change.ReasonSchemaAnnotationChanged, change.ReasonDeclaredIdentityChanged, change.ReasonMemberChanged,
	change.ReasonMetadataChanged,
}

// volatileMark returns the mark that would cover a change, and whether any can.
func volatileMark(server string, c change.Change) (Volatile, bool) {
	if c.Kind == surface.Resource {
		return Volatile{Server: server, Resources: true}, true
	}
	mark := Volatile{Server: server, Path: c.Path}
	if c.Kind != "" {
		mark.Entity = c.EntityID
	}
	return mark, c.Path != "" && slices.Contains(textReasons, c.Reason)
}

func (p *Policy) isVolatile(server string, c change.Change) bool {
	mark, canBeMarked := volatileMark(server, c)
	return canBeMarked && slices.Contains(p.Volatile, mark)
}

func (v Volatile) check() (key string, err error) {
	switch {
	case v.Server == "":
		return "server", errors.New("name the server")
	case v.Resources && (v.Path != "" || v.Entity != ""):
		return "resources", errors.New("it covers all the server's resources, so leave out entity and path")
	case !v.Resources && v.Path == "":
		return "path", errors.New(`give the path of a text, such as "$.description", or resources = true`)
	}
	return "", nil
}
