package example

import (
	"encoding/json"
	"fmt"
	"strings"
)

const manifestFormat = `{
  "schema_version": "0.1",
  "engine": {
    "slug": %s,
    "name": %s,
    "description": "A demonstration engine. Its valuations are made up from the letters of each ticker.",
    "version": %s,
    "version_source": {"type": "none"}
  },
  "owner": {"display_name": "The passport project"},
  "strategy": {"families": ["value"], "markets": %s, "asset_classes": ["equity"]},
  "protocol": {"name": "mostlyno-engine", "version": "0.1", "transport": "remote_mcp", "authentication": %s},
  "capabilities": {"tools": ["engine.describe", "engine.health", "engine.analyze"]},
  "permissions": {"reads": [], "writes": [], "money_authority": false},
  "forbidden_capabilities": [
    "place_order", "cancel_order", "read_broker_account", "read_private_portfolio",
    "withdraw_funds", "execute_shell", "arbitrary_file_read", "network_proxy"
  ],
  "decision_contract": {
    "decisions": ["RESEARCH", "WATCH", "PASS", "INSUFFICIENT_DATA"],
    "output_schema": "mostlyno-valuation-output-v0",
    "data_as_of_required": true,
    "engine_version_required": true
  }
}`

// Manifest returns what the engine declares, whether or not it lives up to it.
func (e *Engine) Manifest(needsToken bool) string {
	authentication := "none"
	if needsToken {
		authentication = "bearer"
	}
	markets := strings.Split(e.Markets, ",")
	return fmt.Sprintf(manifestFormat,
		asJSON(e.Slug), asJSON(e.Name), asJSON(e.Version), asJSON(markets), asJSON(authentication))
}

func asJSON[T string | []string](value T) []byte {
	data, _ := json.Marshal(value) // Strings always encode.
	return data
}
