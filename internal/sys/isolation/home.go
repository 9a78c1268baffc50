package isolation

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"tuitest.example/tui-test/internal/sys/environ"
)

// GetUserHome returns the home directory that env names.
func GetUserHome(env environ.List) string {
	if runtime.GOOS == "windows" {
		return env.Get("USERPROFILE")
	}
	return env.Get("HOME")
}

// UsePrivateHome returns env with the home and XDG directories in the
// workspace. Toolchains still find their installations and caches in the user's home.
func (w *Workspace) UsePrivateHome(env environ.List) (environ.List, error) {
	directories := environ.List{
		"HOME=.", "XDG_CONFIG_HOME=.config", "XDG_CACHE_HOME=.cache", "XDG_DATA_HOME=.local/share", "XDG_STATE_HOME=.local/state", "XDG_RUNTIME_DIR=../run",
	}
	if runtime.GOOS == "windows" {
		directories = append(directories, "USERPROFILE=.", "APPDATA=AppData/Roaming", "LOCALAPPDATA=AppData/Local")
	}
	for i, entry := range directories {
		name, relative, _ := strings.Cut(entry, "=")
		path := filepath.Join(w.HomeDirectory, relative)
		if err := os.MkdirAll(path, 0o700); err != nil {
			return nil, err
		}
		directories[i] = name + "=" + path
	}
	return env.Without(strings.Fields(homeOverrideVariables)...).With(findToolchainVariables(env)...).With(directories...), nil
}

// homeOverrideVariables redirect a program from $HOME to the user's own configuration or history.
const homeOverrideVariables = `ZDOTDIR HISTFILE INPUTRC GIT_CONFIG_GLOBAL GNUPGHOME LESSHISTFILE PYTHON_HISTORY PYTHONSTARTUP
	NODE_REPL_HISTORY IPYTHONDIR SQLITE_HISTORY PSQL_HISTORY MYSQL_HISTFILE VIMINIT GH_CONFIG_DIR`

// findToolchainVariables returns a variable for each toolchain path that exists
// at its default location, unless the user has configured it.
func findToolchainVariables(env environ.List) (variables environ.List) {
	home := GetUserHome(env)
	if home == "" {
		return nil
	}
	getXDGDirectory := func(name, fallback string) string { return cmp.Or(env.Get(name), filepath.Join(home, fallback)) }
	xdgCache, xdgConfig, xdgData := getXDGDirectory("XDG_CACHE_HOME", ".cache"), getXDGDirectory("XDG_CONFIG_HOME", ".config"), getXDGDirectory("XDG_DATA_HOME", ".local/share")
	osCache, osConfig, npmCache, pythonUserBase := xdgCache, xdgConfig, home+"/.npm", home+"/.local"
	switch runtime.GOOS {
	case "darwin":
		osCache, osConfig = home+"/Library/Caches", home+"/Library/Application Support"
		pythonUserBase = "" // a framework build's depends on its version
	case "windows":
		osCache, osConfig = env.Get("LOCALAPPDATA"), env.Get("APPDATA")
		xdgCache, xdgData, npmCache, pythonUserBase = osCache, osConfig, osCache+"/npm-cache", osConfig+"/Python"
	}
	goEnvFile := cmp.Or(env.Get("GOENV"), osConfig+"/go/env")
	goSettings, _ := os.ReadFile(goEnvFile) // a variable would override what `go env -w` stored
	configured := slices.Concat(env, strings.Split(string(goSettings), "\n"))
	for name, path := range map[string]string{
		"GOENV": goEnvFile, "GOPATH": home + "/go", "GOCACHE": osCache + "/go-build",
		"CARGO_HOME": home + "/.cargo", "RUSTUP_HOME": home + "/.rustup",
		"npm_config_cache": npmCache, "npm_config_userconfig": home + "/.npmrc", "COREPACK_HOME": xdgCache + "/node/corepack",
		"NVM_DIR": home + "/.nvm", "VOLTA_HOME": home + "/.volta", "FNM_DIR": xdgData + "/fnm", "DENO_DIR": osCache + "/deno", "BUN_INSTALL": home + "/.bun",
		"PYENV_ROOT": home + "/.pyenv", "PYTHONUSERBASE": pythonUserBase, "PIP_CACHE_DIR": osCache + "/pip", "PIP_CONFIG_FILE": xdgConfig + "/pip/pip.conf",
		"UV_CACHE_DIR": xdgCache + "/uv", "UV_PYTHON_INSTALL_DIR": xdgData + "/uv/python", "UV_TOOL_DIR": xdgData + "/uv/tools",
		"RBENV_ROOT": home + "/.rbenv", "ASDF_DATA_DIR": home + "/.asdf", "MISE_DATA_DIR": xdgData + "/mise", "MISE_CONFIG_DIR": xdgConfig + "/mise",
		"GRADLE_USER_HOME": home + "/.gradle", "NUGET_PACKAGES": home + "/.nuget/packages", "PLAYWRIGHT_BROWSERS_PATH": osCache + "/ms-playwright",
	} {
		if _, err := os.Stat(path); err == nil && configured.Get(name)+configured.Get(strings.ToUpper(name)) == "" {
			variables = append(variables, name+"="+filepath.Clean(path))
		}
	}
	slices.Sort(variables)
	return variables
}
