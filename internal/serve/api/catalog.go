package api

import "context"

// A tool is one of the MCP server's tools.
type tool struct {
	name        string
	description string
	schema      string // It is the JSON Schema of the arguments.
	writes      bool
	run         func(ctx context.Context, c *call, arguments []byte) (any, error)
}

func objectSchema(required, properties string) string {
	return `{"type": "object", "additionalProperties": false, "required": [` + required + `], "properties": {` + properties + `}}`
}

const (
	subjectName     = `"agentPublicId"`
	subjectProperty = subjectName +
		`: {"type": "string", "description": "The slug of any subject: an agent, a service or an engine."}`
	whenSchema = `{"type": "string", "description": "A date or time of observation, a receipt's id, a package's release, ` +
		`or the version that the server declared. The default is the newest state."}`
)

var tools = []tool{
	{
		name: "verify_trust_passport",
		description: "Check a trust passport against this registry's keys: its signature, key, commitments, proofs and totals. " +
			"Give a bundle or credential, or expectedAgentPublicId alone to check that subject's current bundle, " +
			"which may be too long to send. " +
			"Valid means that the registry signed it unchanged, and not that the subject is safe. " +
			"A valid one may be REVOKED or STALE: read claims.lifecycle and claims.superseded first.",
		schema: objectSchema("", `
			"bundle": {
				"anyOf": [{"type": "object"}, {"type": "string"}],
				"description": "A bundle.json, or the text of a passport.vc.jwt."
			},
			"proof": {"type": "object", "description": "A bare proof, in place of a bundle. Its root is never authenticated."},
			"expectedAgentPublicId": {"type": "string", "description": "The slug that it must be about."}`),
		run: verifyTool,
	},
	{
		name: "get_reputation_proof",
		description: "Get a subject's scores, and a page of the signed outcomes behind them with their Merkle proofs, " +
			"oldest first. Go on from nextOffset until it is null.",
		schema: objectSchema(subjectName, subjectProperty+`,
			"limit": {
				"type": "integer", "minimum": 1, "maximum": 100, "default": 10,
				"description": "Fewer come if that many would not fit."
			},
			"offset": {"type": "integer", "minimum": 0, "default": 0}`),
		run: proofsTool,
	},
	{
		name: "get_network_value",
		description: "Get how much use other agents report having had from a subject, " +
			"and how much of that is from independent owners. It is no measure of quality.",
		schema: objectSchema(subjectName, subjectProperty),
		run:    networkValueTool,
	},
	{
		name: "get_passport",
		description: "Get a subject's verified passport: an agent's registration, an engine's tiers, " +
			"or what a service declared and when that last changed.",
		schema: objectSchema(subjectName, subjectProperty),
		run:    passportTool,
	},
	{
		name: "list_target_changes",
		description: "List the signed changes to a service's interface, newest first, each with its class and reason. " +
			"Go on from nextCursor until it is null.",
		schema: objectSchema(subjectName, subjectProperty+`,
			"limit": {"type": "integer", "minimum": 1, "maximum": 20, "default": 5},
			"cursor": {"type": "string", "description": "The nextCursor of an earlier answer."}`),
		run: changesTool,
	},
	{
		name: "get_state",
		description: "Get what a service offered at some time or release, from the checked log, with when it was first and last seen. " +
			"Nothing is known between observations: read state.asked and state.notes. Go on from nextOffset until it is null.",
		schema: objectSchema(subjectName, subjectProperty+`,
			"when": `+whenSchema+`,
			"offset": {"type": "integer", "minimum": 0, "default": 0}`),
		run: stateTool,
	},
	{
		name: "compare_states",
		description: "Say what changed, and what breaks, between two states of a service, or between one state and a listing " +
			"that you got from the server yourself. The comparison is made under today's rules and is not signed. " +
			"Unless comparedInFull is true, there may be further changes. No server is contacted or started.",
		schema: objectSchema(subjectName, subjectProperty+`,
			"from": `+whenSchema+`,
			"to": `+whenSchema+`,
			"toAgentPublicId": {"type": "string", "description": "The slug of the second state's service, if that is another."},
			"listing": {
				"type": "object",
				"description": "In place of a second state: the server's initialize result, with its tools, prompts, resources and resourceTemplates beside it."
			}`),
		run: compareTool,
	},
	{
		name: "search_tools",
		description: "Find tools in the newest inventories of all services, best match first. Every word must be in a tool's name, " +
			"description, parameters or declared hints, such as read-only or destructive, or in its service's slug.",
		schema: objectSchema(`"query"`, `
			"query": {"type": "string", "maxLength": 1000},
			"limit": {"type": "integer", "minimum": 1, "maximum": 100, "default": 20}`),
		run: searchTool,
	},
	{
		name: "submit_signed_outcome",
		description: "Record, publicly and for good, an outcome that the authenticated agent has signed about another subject. " +
			"It counts once the registry seals it.",
		schema: objectSchema(`"outcome"`, `
			"outcome": {"type": "string", "description": "The compact JWS that \"passport outcome sign\" prints."}`),
		writes: true,
		run:    submitTool,
	},
}
