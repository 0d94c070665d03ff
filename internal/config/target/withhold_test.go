package target_test

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/passport/passport/internal/config/target"
)

// command splits a line at its spaces. A "·" is a space within a word.
func command(line string) target.Source {
	var s target.Source
	for word := range strings.FieldsSeq(line) {
		s.Command = append(s.Command, strings.ReplaceAll(word, "·", " "))
	}
	return s
}

func withEnv(name, value string) target.Source {
	return target.Source{Command: []string{"x"}, Env: map[string]string{name: value}}
}

func withHeader(name, value string) target.Source {
	return target.Source{URL: "https://h.example/mcp", Headers: map[string]string{name: value}}
}

func TestWhatIsPlainlyPublicStaysLiteral(t *testing.T) {
	t.Setenv("HOME", "/home/alice")
	sources := []target.Source{
		withEnv("HEADLESS", "true"),
		withEnv("LOG_LEVEL", "DEBUG"),
		withEnv("PORT", "8080"),
		withEnv("AWS_REGION", "us-east-1"),
		withEnv("USE_AUTH", "false"),
		withEnv("MAX_TOKENS", "4096"),
		withEnv("TZ", "Europe/London"),
		withEnv("LANG", "en_US.UTF-8"),
		withEnv("API_URL", "https://api.example.com/v2"),
		withEnv("GOOGLE_CREDENTIALS", "./key.json"),
		withEnv("EMPTY", ""),
		withEnv("MODE", "${MODE:-fast}"),
		withHeader("Accept", "application/json"),
		withHeader("X-Api-Version", "2025-06-18"),
		withHeader("Authorization", "Bearer ${TOKEN}"),
		{Command: []string{"x"}, Dir: "packages/server2"},
	}
	for line := range strings.Lines(`npx -y @playwright/mcp@0.0.82 --headless
		uvx mcp-server-git --repository .
		docker run -i --rm -e TOKEN ghcr.io/github/github-mcp-server
		docker run -i --rm -e NEO4J_URI -e E2B_API_KEY -e MODE=fast -p 8080:80 -v ./data:/data:ro -w /app mcp/sequentialthinking:1.2
		docker run -it --rm -t mcp/context7@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
		docker run --mount type=bind,src=./docs,dst=/docs -v ${PWD}:/workspace mcp/filesystem /workspace
		python server.py --port 8080
		python3 -u -m mcp_server_time --local-timezone=Europe/Paris
		python3.12 /opt/notes/server.py -p 8080 -t stdio
		/usr/local/bin/node dist/index.js --host 0.0.0.0 --timeout 300000 --max-tokens 100 --no-auth serve
		npx -y @upstash/context7-mcp@latest
		npx -y -p neo4j-mcp@1.0.0-beta.2 serve
		npx -y @21st-dev/magic n8n
		npx -y @modelcontextprotocol/server-filesystem ./My·Documents ../文档 ~/notes /tmp
		npx mcp-remote https://mcp.example.com/sse --header Authorization:${AUTH} --transport sse-only
		uvx --from git+https://github.com/user123/serena2@v1.2.0 serena start-mcp-server
		uvx awslabs.aws-documentation-mcp-server@latest
		uvx --python 3.12 markitdown-mcp[all]==0.0.1a4 --db-path ./test.db --toolsets repos,issues
		uvx mcp-server-time --local-timezone=America/New_York
		npx @playwright/mcp --viewport-size 1280x720 --user-agent=ModelContextProtocol/1.0 -p 8080
		docker run -i --platform linux/amd64 -v claude-memory:/app/dist mcp/memory
		dotnet run --project src/QuickstartWeatherServer
		python3 -u server.py -p 8080
		uv --directory ./weather run weather.py
		go run github.com/example/k8s-mcp/cmd/server@v0.3.1 -stdio -port 80 -release=2
		java -Xmx512m -Dlog.level=warn -jar target/app-1.0-SNAPSHOT.jar
		cmd /c npx -y context7-mcp
		cmd /c python3 server.py
		dotnet run --project src/McpServer/McpServer.csproj
		sh -c cd·tools·&&·exec·python3·server.py·--token·$TOKEN·2>/dev/null
		x postgresql://postgres@localhost:5432/notes sqlite:///notes.db --token-env GH_TOKEN --key-file ./id.pem --auth none
		x background objects subversion filesystem playwright kubernetes postgresql elasticsearch
		x ${HOME}/docs --api-key ${KEY} postgres://${USER}:${PW}@${HOST}:${PORT}/${DB}`) {
		sources = append(sources, command(line))
	}
	for url := range strings.FieldsSeq(`https://api.githubcopilot.com/mcp/ http://127.0.0.1:8642 http://[::1]:80/sse https://mcp.context7.com/v1beta1/mcp
		https://h.example/.well-known/agent-card.json https://h.example/specs/petStore3.yaml
		https://gitmcp.io/microsoft/TypeScript https://mcp.exa.ai/mcp?tools=web_search_exa https://h.example/mcp?features=database,docs
		https://server.smithery.ai/@upstash/context7-mcp/mcp
		https://h.example/mcp?transport=sse&read_only=true&key=${KEY} https://h.example/oauth/mcp ${BASE}/mcp https://${HOST}:${PORT}/mcp https://h.example/#tools`) {
		sources = append(sources, target.Source{URL: url})
	}
	for _, s := range sources {
		key, err := s.CheckPublic()
		if err != nil {
			t.Errorf("%+v: %s: %v", s, key, err)
		}
	}
}

// hiding returns sources that have the secret where any value is a credential, and others
// that have it where only its shape gives it away.
func hiding(secret string) (byPlace, byShape []target.Source) {
	for line := range strings.Lines(`x -p PW
		x -pPW
		x -P PW
		x -p=PW
		x -a PW
		x --password PW
		x --db-pass=PW
		x --apiKey PW
		x --APIKey PW
		x run -p PW
		docker run image run -p PW
		./x·PW
		x --client-secret-value PW
		x -Dspring.datasource.password=PW
		npx -y mysql-mcp -u root -p PW
		docker run -e PGPASSWORD=PW image
		docker run image -p PW
		env API_KEY=PW x
		x Server=db;User·Id=sa;Password=PW
		x --connection=Server=db;Pwd=PW
		x host=db·password=PW
		x root:PW@tcp(db:3306)/x
		x jdbc:sqlserver://db;password=PW
		x jdbc:oracle:thin:scott/PW@db:1521/x
		x jdbc:mysql://db/x?user=root&password=PW
		x postgresql://u:PW@db/x
		x postgresql://u:a/PW@db/x
		x postgresql://u:12/PW#?@db/x
		x redis://:PW@db
		x -u admin:PW
		x {"a":"PW"}
		x --header X-Api-Key:·PW
		x -H Authorization:·Bearer·PW
		x --password ${A}PW
		x --password ${A:-PW}
		sh -c x·--password·'one·PW·two'
		sh -c x·&&·TOKEN=PW·y`) {
		s := command(line)
		for i, arg := range s.Command {
			s.Command[i] = strings.ReplaceAll(arg, "PW", secret)
		}
		byPlace = append(byPlace, s)
	}
	for url := range strings.FieldsSeq(`https://u:PW@h.example/mcp https://PW@h.example/mcp https://h.example/mcp?k=PW https://h.example/mcp?PW
		https://h.example/token/PW/mcp https://h.example/mcp#key=PW ${BASE}/mcp?key=PW ${URL:-https://h.example/?k=PW}`) {
		byPlace = append(byPlace, target.Source{URL: strings.ReplaceAll(url, "PW", secret)})
	}
	byPlace = append(byPlace, withEnv("DB_PASS", secret), withEnv("DB", "mysql://u:"+secret+"@db"),
		withHeader("X-Key", secret), withHeader("X-A", "Bearer "+secret))
	byShape = []target.Source{
		command("x " + secret),
		command("x --anything " + secret),
		command("x --anything=" + secret),
		command("npx -y server " + secret),
		command("x run " + secret),
		command("x --from " + secret),
		command("x -z" + secret),
		withEnv("ANYTHING", secret),
		withEnv("A", "${B:-"+secret+"}"),
		withHeader("X-Anything", secret),
		{URL: "https://h.example/" + secret + "/mcp"},
	}
	return byPlace, byShape
}

func TestAllElseIsWithheld(t *testing.T) {
	t.Setenv("HOME", "/srv/alice")
	withheld := func(secret string, s target.Source) {
		t.Helper()
		public, _ := target.Withhold("a", s)
		_, err := s.CheckPublic()
		shown, _ := json.Marshal([]any{public, s.Target()})
		if err == nil || strings.Contains(string(shown)+err.Error(), secret) {
			t.Errorf("%+v gave %v and %s", s, err, shown)
		}
		key, err := public.CheckPublic()
		if err != nil {
			t.Errorf("%s cannot be stored: %s: %v", shown, key, err)
		}
	}
	secrets := []string{
		"hunter2",
		"Tr0ub4dor",
		"S3cr3t!x",
		"MySecretPhrase",
		"SecretPhrase",
		"CorrectHorseBattery",
		"Summer-2024",
		"918273645",
		"xkqzvbwptrmn",
		"dGhpcyBpcyBpdA==",
		"3f2a9c1e-77b0-4c1d-9e55-0a1b2c3d4e5f",
	}
	for _, secret := range secrets {
		byPlace, byShape := hiding(secret)
		for _, s := range slices.Concat(byPlace, byShape) {
			withheld(secret, s)
		}
	}
	byPlace, _ := hiding("swordfish")
	for _, s := range byPlace {
		withheld("swordfish", s)
	}
	homePaths := []string{
		"x /home/alice/docs",
		"/Users/alice/bin/x",
		`node C:\Users\alice\x.js`,
		"node /srv/alice/x.js",
		"x /mnt/clients/alice",
		"x file:///home/alice",
		"x -v /home/alice:/data",
	}
	for _, line := range homePaths {
		withheld("alice", command(line))
	}
	for _, line := range []string{"x -uroot -p12345", "x -u root -p 12345", "x --user=root -p 12345", "x -p12345"} {
		withheld("12345", command(line))
	}
	withheld("alice", target.Source{Command: []string{"x"}, Dir: "/home/alice/project"})
	withheld("eo1x9a7b3c", target.Source{URL: "https://eo1x9a7b3c.hooks.example/mcp"})
}

func TestWithheldValuesFillInAgain(t *testing.T) {
	pieces := strings.Split(`-p|--token|=|:|/|@|;|?|#|&|,|'|"|\| |sh|-c|run|https://|db://|a|Xy9z8|é|`+"\U000F0000", "|")
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		s := target.Source{Command: []string{"sh"}}
		for range 1 + random.IntN(3) {
			word := ""
			for range 1 + random.IntN(6) {
				word += pieces[random.IntN(len(pieces))]
			}
			s.Command = append(s.Command, word)
		}
		public, values := target.Withhold("a", s)
		resolved, err := public.Resolve(os.LookupEnv, values)
		if err != nil || !slices.Equal(resolved.Command, s.Command) {
			t.Fatalf("%q became %q, and then %q: %v", s.Command, public.Command, resolved.Command, err)
		}
		_, err = public.CheckPublic()
		if err != nil {
			t.Errorf("%q became %q: %v", s.Command, public.Command, err)
		}
	}
}

func TestEveryHiddenValueIsACredential(t *testing.T) {
	for _, c := range []struct {
		target.Source
		anonymous string // It is "" if the source cannot be reached without the value.
	}{
		{
			Source:    target.Source{URL: "https://h.example/mcp?v=2&key=${KEY}"},
			anonymous: `{"url":"https://h.example/mcp?v=2"}`,
		},
		{
			Source:    target.Source{URL: "https://u:${PW}@h.example/mcp", TokenEnv: "TOKEN"},
			anonymous: `{"url":"https://h.example/mcp"}`,
		},
		{Source: target.Source{URL: "${BASE:-https://h.example}/mcp"}, anonymous: `{"url":"https://h.example/mcp"}`},
		{Source: withHeader("X-Team", "${TEAM}"), anonymous: `{"url":"https://h.example/mcp"}`},
		{Source: withEnv("API_KEY", "${API_KEY}"), anonymous: `{"command":["x"]}`},
		{Source: withEnv("MODE", "${MODE:-fast}"), anonymous: `{"command":["x"],"env":{"MODE":"fast"}}`},
		{Source: target.Source{URL: "https://h.example/${KEY}/mcp"}, anonymous: ""},
		{Source: target.Source{URL: "${URL}"}, anonymous: ""},
		{Source: target.Source{Command: []string{"x"}, Dir: "${DIR}"}, anonymous: ""},
		{Source: command("x --key ${KEY}"), anonymous: ""},
		{Source: command("x -p hunter2"), anonymous: ""},
	} {
		anonymous := c.Anonymous()
		got, _ := json.Marshal(anonymous)
		if !c.HasCredentials() || anonymous.HasCredentials() != (c.anonymous == "") ||
			c.anonymous != "" && string(got) != c.anonymous {
			t.Errorf("%+v has credentials: %t; without them it is %s", c.Source, c.HasCredentials(), got)
		}
	}
	s := withEnv("HEADLESS", "true")
	if s.HasCredentials() {
		t.Error("a public setting counts as a credential")
	}
}
