package protocol

// Operations on the plugins that adapters are made from, and the REPL that drives them.
var (
	Repl = declare[ReplArgs, None](Spec{Name: "repl", Group: GroupTools, Local: true,
		Help: "Drive programs from Lua, at a prompt or with a script"})

	PluginCapabilities = declareServed[None, PluginHost]("plugin.capabilities", "Describe what plugins can do")
	PluginDescribe     = declareServed[PluginName, PluginDescription]("plugin.describe", "List a plugin's intents, matchers and states")
	PluginValidate     = declareServed[ManifestArgs, ManifestValid]("plugin.validate_manifest", "Check a manifest")
	PluginLoad         = declareServed[PluginLoadArgs, PluginName]("plugin.load", "Load a plugin")
	PluginUnload       = declareServed[PluginName, None]("plugin.unload", "Unload a plugin")
)

// Why a call on an adapter or a plugin failed.
const (
	ReasonDenied      Reason = "permission_denied"
	ReasonPluginError Reason = "plugin_error"
)

// ReplArgs specifies what to evaluate, and on which server.
type ReplArgs struct {
	File    string   `json:"file" arg:"optional" help:"a Lua script to run"`
	Args    []string `json:"args" arg:"verbatim" help:"its arguments"`
	Plugin  []string `json:"plugin" help:"load an adapter's plugin from this directory or manifest"`
	Socket  string   `json:"socket" help:"use the server on this socket, instead of a private one"`
	Stdio   bool     `json:"stdio" conflicts:"socket" help:"the words after -- are not a script but a command that serves on its standard streams"`
	Framing string   `json:"framing" default:"ndjson" enum:"ndjson,lsp" help:"the server's framing"`
}

// Manifest is a plugin's manifest.toml.
type Manifest struct {
	DefaultTarget PluginTarget `json:"default_target" toml:"default_target"`
	Entrypoint    string       `json:"entrypoint"`
	Kind          string       `json:"kind,omitempty"`
	Name          string       `json:"name"`
	Permissions   []string     `json:"permissions"`
	Runtime       string       `json:"runtime,omitempty"`
	Version       string       `json:"version"`
}

// PluginTarget is the program that a plugin starts.
type PluginTarget struct {
	Args        []string          `json:"args,omitempty"`
	Cols        int               `json:"cols,omitempty"`
	Env         map[string]string `json:"env,omitempty"`
	Program     string            `json:"program,omitempty"`
	RequiredEnv map[string]string `json:"required_env,omitempty" toml:"required_env"`
	Rows        int               `json:"rows,omitempty"`
}

// PluginName names a plugin.
type PluginName struct {
	Plugin string `json:"plugin" help:"the plugin's name"`
}

// PluginList holds manifests in the order of their names.
type PluginList struct {
	Plugins []Manifest `json:"plugins"`
}

// PluginLoadArgs holds a plugin's path.
type PluginLoadArgs struct {
	ManifestPath string `json:"manifest_path" help:"its manifest, or the directory that holds manifest.toml"`
}

// ManifestArgs is a manifest to check.
type ManifestArgs struct {
	Manifest Manifest `json:"manifest" help:"the manifest, as JSON"`
}

// ManifestValid is the result for a valid manifest. An invalid one is an error.
type ManifestValid struct {
	Valid bool `json:"valid"`
}

// PluginDescription lists a plugin's intents, matchers and states.
type PluginDescription struct {
	Intents      []string `json:"intents"`
	Manifest     Manifest `json:"manifest"`
	Plugin       string   `json:"plugin"`
	States       []string `json:"states"`
	WaitMatchers []string `json:"wait_matchers"`
}

// PluginHost describes how a server runs plugins. The limits are for each call.
type PluginHost struct {
	AllowPluginLoad bool     `json:"allow_plugin_load"`
	BuiltinPlugins  []string `json:"builtin_plugins"`
	Lua             string   `json:"lua"`
	MaxInstructions int      `json:"max_instructions"`
	MaxMemoryBytes  int      `json:"max_memory_bytes"`
	MaxTimeMS       int64    `json:"max_time_ms"`
	Permissions     []string `json:"permissions"`
}
