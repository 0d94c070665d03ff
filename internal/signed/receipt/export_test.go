package receipt

import (
	"maps"
	"slices"
)

// Types lists every type of receipt.
var Types = slices.Collect(maps.Keys(codecs))
