// Package mcpregistry reads the official MCP Registry, or any registry that has its API, and turns each
// entry into sources that can be observed.
//
// Anyone can publish an entry, so a source is built from a few checked parts of one: a public HTTPS URL, or
// the name of a package on a public index with its arguments and environment. No source from here has a
// command, a header, a variable, the network or a private address.
package mcpregistry

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/clientconfig"
	"github.com/passport/passport/internal/config/target"
)

// A Channel is a way in which a server is offered. Each may list other tools, so each is a subject.
type Channel string

// The channels. Those of packages are named as a server.json's registryType names them.
const (
	Remote Channel = "remote"
	NPM    Channel = "npm"
	PyPI   Channel = "pypi"
)

// Channels has every channel.
var Channels = []Channel{Remote, NPM, PyPI}

// An Entry is one server of a registry.
type Entry struct {
	// Name has been checked if the entry has an offer that is not skipped. Otherwise it may be any text.
	Name    string
	Deleted bool
	// Offers has at most one for each channel.
	Offers []Offer
	// Skipped says why the entry has no offers.
	Skipped string
}

// An Offer is the first usable remote or package of a channel.
type Offer struct {
	Channel Channel
	Source  target.Source
	// Skipped says why the channel has none that can be used.
	Skipped string
}

const (
	maxNameLength = 200
	maxEntrySize  = 256 << 10
)

var entryName = regexp.MustCompile(`^[a-zA-Z0-9.-]+/[a-zA-Z0-9._-]+$`)

// parseEntry reads a server.json whose name is known. If isPublic is set, anyone could have read it.
func parseEntry(name string, data []byte, isPublic bool) Entry {
	if len(name) > maxNameLength || !entryName.MatchString(name) {
		return Entry{Name: name, Skipped: "its name is not of the form NAMESPACE/SERVER, in up to 200 ASCII characters"}
	}
	published, err := parsePublished(data)
	if err != nil {
		return Entry{Name: name, Skipped: "it cannot be read: " + text.Quote(err.Error())}
	}

	var offers []Offer
	for _, address := range published.Remotes {
		source, err := remoteSource(address, isPublic)
		offers = addOffer(offers, Remote, source, err)
	}
	offers = append(offers, packageOffers(published)...)
	if len(offers) == 0 {
		return Entry{Name: name, Skipped: "it has no remote, and no npm or PyPI package"}
	}
	return Entry{Name: name, Offers: offers}
}

func parsePublished(data []byte) (*clientconfig.Published, error) {
	if len(data) > maxEntrySize {
		return nil, errors.New("it is larger than 256 KiB")
	}
	return clientconfig.ParsePublished(data)
}

func packageOffers(published *clientconfig.Published) []Offer {
	var offers []Offer
	for _, p := range published.Packages {
		channel := Channel(p.Registry)
		if channel != NPM && channel != PyPI {
			continue
		}
		source, err := packageSource(channel, p)
		offers = addOffer(offers, channel, source, err)
	}
	return offers
}

// addOffer keeps a channel's first usable source, or else the reason against its first.
func addOffer(offers []Offer, channel Channel, source target.Source, fault error) []Offer {
	offer := Offer{Channel: channel, Source: source}
	if fault != nil {
		offer = Offer{Channel: channel, Skipped: fmt.Sprintf("its %s %s", channel.noun(), text.Visible(fault.Error()))}
	}
	i := slices.IndexFunc(offers, func(other Offer) bool { return other.Channel == channel })
	if i < 0 {
		return append(offers, offer)
	}
	if fault == nil && offers[i].Skipped != "" {
		offers[i] = offer
	}
	return offers
}

func (c Channel) noun() string {
	switch c {
	case NPM:
		return "npm package"
	case PyPI:
		return "PyPI package"
	default:
		return "remote"
	}
}

func (e Entry) isUsable() bool {
	return slices.ContainsFunc(e.Offers, func(offer Offer) bool { return offer.Skipped == "" })
}
