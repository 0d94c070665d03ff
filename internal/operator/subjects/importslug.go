package subjects

import (
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/config/mcpregistry"
)

// entrySlug derives a slug from an entry's checked name, such as acme-weather-npm-1a2b3c4d from
// io.github.acme/weather. Many names have the same words, so the slug ends with digits of a hash. It is then
// the same in every registry, whichever entry came first.
func entrySlug(name string, channel mcpregistry.Channel) string {
	const hashDigits = 8
	return slugWithHash(name, channel, canon.Hash([]byte(name + " " + string(channel)))[:hashDigits])
}

// spareSlug is for an entry whose usual slug is another entry's. Eight digits can be matched on purpose,
// and these cannot.
func spareSlug(name string, channel mcpregistry.Channel, entryHash string) string {
	const hashDigits = 24
	return slugWithHash(name, channel, entryHash[:hashDigits])
}

func slugWithHash(name string, channel mcpregistry.Channel, hash string) string {
	const maxLength = 40

	suffix := "-" + hash
	if channel != mcpregistry.Remote {
		suffix = "-" + string(channel) + suffix
	}
	namespace, server, _ := strings.Cut(strings.ToLower(name), "/")
	owner, isOnGitHub := strings.CutPrefix(namespace, "io.github.")
	if !isOnGitHub {
		_, owner, _ = strings.Cut(namespace, ".") // This drops the top-level domain.
	}
	words := strings.Trim(notInSlug.ReplaceAllString(owner+"-"+server, "-"), "-")
	words = strings.TrimRight(words[:min(len(words), maxLength-len(suffix))], "-")
	return strings.TrimPrefix(words+suffix, "-")
}

// ownsHost reports whether a host is within the domain that is an entry's namespace, as mcp.example.com
// is for com.example/weather.
func ownsHost(name, host string) bool {
	namespace, _, _ := strings.Cut(strings.ToLower(name), "/")
	labels := strings.Split(namespace, ".")
	slices.Reverse(labels)
	return strings.HasSuffix("."+host, "."+strings.Join(labels, "."))
}
