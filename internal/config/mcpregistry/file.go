package mcpregistry

import (
	"slices"

	"github.com/passport/passport/internal/config/clientconfig"
)

// ReadFile is [clientconfig.Read] for an import. If the file is a server.json, its npm and PyPI packages
// become package sources as they do from the API, and never commands.
func ReadFile(file string, opts clientconfig.Options) ([]clientconfig.Server, error) {
	servers, published, err := clientconfig.ReadPublished(file, opts)
	if err != nil || published == nil {
		return servers, err
	}
	offers := packageOffers(published)
	if len(offers) == 0 {
		return servers, nil
	}

	name := servers[0].Name
	hasUsablePackage := Entry{Offers: offers}.isUsable()
	hasOtherCommand := len(servers[0].Source.Command) > 0 && !runsPackage(servers[0].Source.Command)
	if len(published.Remotes) == 0 && (hasUsablePackage || !hasOtherCommand) {
		servers = nil
	}
	for _, offer := range offers {
		server := clientconfig.Server{Name: name, Source: offer.Source, Skipped: offer.Skipped}
		if len(servers) > 0 {
			server.Name += "-" + string(offer.Channel)
		}
		servers = append(servers, server)
	}
	return servers, nil
}

// runsPackage reports whether a command is one that an npm or PyPI package gave.
func runsPackage(command []string) bool {
	return slices.Contains([]string{"npx", "uvx"}, command[0])
}
