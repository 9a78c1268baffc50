-- A plugin's globals: require, and the builders of actions and matchers, which are plain tables.
local compile_module = ...

local function create_builders(types)
  local builders = {}
  for name in types:gmatch("%S+") do
    builders[name] = function(value) return { type = name, value = value } end
  end
  return builders
end

tui = {
  action = create_builders "text submit paste bracketed_paste write key interrupt eof signal kill resize wait",
  matcher = create_builders [[contains_text screen_regex transcript_contains transcript_regex
    cursor_at process_exited lua any all]],
}
ptywright = tui

function tui.action.mark_transcript(label) return { type = "mark_transcript", value = { label = label } } end

function tui.matcher.state(...) return { type = "state", value = { ... } } end

function tui.matcher.screen_stable(ms) return { type = "screen_stable", value = { min_ms = ms } } end

local loaded = { math = math, string = string, table = table, utf8 = utf8 }
local loading = {}

function require(name)
  if loaded[name] == nil then
    if loading[name] then error("module '" .. name .. "' requires itself, or failed to load earlier", 2) end
    local chunk, message = compile_module(name)
    if not chunk then error(message, 2) end
    loading[name] = true
    local exports = chunk(name)
    loaded[name] = exports == nil or exports
  end
  return loaded[name]
end
