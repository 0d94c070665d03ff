package version

import "strings"

// archiveCommit is replaced when git makes an archive of the source, as .gitattributes asks.
const archiveCommit = "$Format:%H$"

// ArchiveCommit returns the commit whose source archive this program was built from, or "".
func ArchiveCommit() string {
	if strings.HasPrefix(archiveCommit, "$") {
		return ""
	}
	return archiveCommit
}
