-- The REPL's globals and : commands. Each is a call or two of the server's methods.
local host = ...
local rpc, fail = host.rpc, host.fail

local tabs, focused = {}, nil -- the adapters that this REPL started or adopted
local notifying = false

local function make_callable(members, call)
  return setmetatable(members, { __call = function(_, ...) return call(...) end })
end

-- Reads both f("name", {options}) and f{"name", options}.
local function parse_named_arguments(first, second)
  local options = {}
  for key, value in pairs(type(first) == "table" and first or second or {}) do options[key] = value end
  if type(first) == "table" then first = options[1] end
  options[1] = nil
  return first, options
end

local function take_option(options, key)
  local value = options[key]
  options[key] = nil
  return value
end

local function find(id)
  for i, tab in ipairs(tabs) do
    if tab.adapter == id or tab.session == id then return tab, i end
  end
end

local function get_tab(id)
  if id == nil then return focused or fail 'no adapter is in focus; start one with session.spawn "python"' end
  return find(type(id) == "table" and id.adapter or id) or fail("there is no tab '" .. tostring(id) .. "'; :tabs lists them")
end

-- Records the last observed state, so that only a change is reported.
local function record_state(tab, result)
  if result.state then tab.state = result.state.state end
  return result
end

local function call_focused(method, params)
  local tab = get_tab()
  params = params or {}
  params.adapter = tab.adapter
  return record_state(tab, rpc(method, params))
end

local function subscribe(tab)
  local method = notifying and "server.subscribe" or "server.unsubscribe"
  pcall(rpc, method, notifying and { events = { "session.changed", "session.exited" } } or nil, tab)
end

local function add(adapted)
  focused = find(adapted.adapter)
  if not focused then
    focused = { adapter = adapted.adapter, plugin = adapted.plugin, session = adapted.session, cli = adapted.cli }
    table.insert(tabs, focused)
    if focused.cli then subscribe(focused) end
  end
  return record_state(focused, adapted)
end

local function remove(id)
  local tab, i = find(id)
  if not tab then return end
  table.remove(tabs, i)
  if tab == focused then focused = tabs[#tabs] end
end

plugins = make_callable({
  describe = function(name) return rpc("plugin.describe", { plugin = name }) end,
  load = function(path) return rpc("plugin.load", { manifest_path = path }).plugin end,
  unload = function(name) rpc("plugin.unload", { plugin = name }) end,
}, function()
  local names = {}
  for i, manifest in ipairs(rpc("adapter.list").plugins) do names[i] = manifest.name end
  return names
end)

session = {}

local function build_start_params(...)
  local plugin, params = parse_named_arguments(...)
  params.plugin, params.timeout_ms = plugin, take_option(params, "timeout")
  if type(params.args) == "table" and next(params.args) == nil then params.args = host.empty_list end
  return params
end

function session.spawn(...) return add(rpc("adapter.start", build_start_params(...))) end

function session.resume(...)
  local params = build_start_params(...)
  params.prior_adapter = take_option(params, "prior") or params.prior_adapter
  local adapted = rpc("adapter.resume", params)
  remove(params.prior_adapter)
  return add(adapted)
end

function session.list()
  local list = {}
  for i, tab in ipairs(tabs) do
    list[i] = { adapter = tab.adapter, plugin = tab.plugin, session = tab.session, focused = tab == focused }
  end
  return list
end

function session.live() return rpc("adapter.live").adapters end

function session.attach(...)
  local id, options = parse_named_arguments(...)
  for _, live in ipairs(session.live()) do
    if id == "all" then
      add(live)
    elseif (live.adapter == id or live.session == id) and (options.plugin or live.plugin) == live.plugin then
      return add(live)
    end
  end
  if id == "all" then return session.list() end
  options.target = id
  return add(rpc("adapter.attach", options))
end

function session.focus(id) focused = get_tab(id) end

function session.close(id)
  local tab = get_tab(id)
  local closed, failure = pcall(rpc, "adapter.close", { adapter = tab.adapter })
  if not closed then -- not an error if another client has closed it
    for _, live in ipairs(session.live()) do
      if live.adapter == tab.adapter then error(failure, 0) end
    end
  end
  remove(tab.adapter)
end

send = {}

function send.intent(...)
  local intent, params = parse_named_arguments(...)
  local timeout = take_option(params, "timeout")
  return call_focused("adapter.send", { intent = intent, params = params, timeout_ms = timeout }).state
end

function send.text(text) return send.intent("send_prompt", { prompt = text }) end
function send.key(key) return send.intent("key", { key = key }) end

function matches(regex) return { type = "screen_regex", value = regex } end
function contains(text) return { type = "contains_text", value = text } end
function screen_stable(ms) return { type = "screen_stable", value = { min_ms = ms } } end
function in_state(...) return { type = "state", value = { ... } } end
function exited() return { type = "process_exited" } end
function any_of(...) return { type = "any", value = { ... } } end
function all_of(...) return { type = "all", value = { ... } } end

function re(regex) return regex end
function ms(n) return n end
function s(n) return math.floor(n * 1000 + 0.5) end

local function wait_for(matcher, options)
  if type(matcher) == "table" and not matcher.type then matcher, options = matcher[1], matcher end
  local _, params = parse_named_arguments(nil, options)
  params.matcher, params.timeout_ms = matcher, take_option(params, "timeout")
  return call_focused("adapter.wait", params)
end

wait = make_callable({
  matches = function(regex, options) return wait_for(matches(regex), options) end,
  screen_stable = function(ms, options) return wait_for(screen_stable(ms), options) end,
}, wait_for)

function turn(...)
  local intent, params = parse_named_arguments(...)
  local until_ = {
    matcher = take_option(params, "wait"), intent = take_option(params, "wait_intent"),
    timeout_ms = take_option(params, "timeout"), wait_id = take_option(params, "wait_id"),
  }
  return call_focused("adapter.turn", { send = { intent = intent, params = params }, wait = until_ })
end

function cancel_wait(id) return rpc("adapter.cancel_wait", { wait_id = id }).cancelled end
function state() return call_focused("adapter.state").state end
function inspect() return call_focused("adapter.inspect") end
function call(method, params) return rpc(method, params, get_tab()) end

function view()
  local shot = call_focused "adapter.snapshot"
  if not host.styled then return print(shot.plain_text) end
  local rows = #shot.lines
  while rows > shot.cursor.y + 1 and shot.lines[rows] == "" do rows = rows - 1 end
  for i = 1, rows do print("│" .. shot.lines[i] .. "\27[m") end
end

screen = { snapshot = view, text = function() return call_focused("adapter.snapshot").plain_text end }
transcript = { snapshot = function() return call_focused("adapter.transcript").text end }

local function row(tab, note) return ("%s  %s  session %s%s"):format(tab.adapter, tab.plugin, tab.session, note) end
local function format_rows(rows) return #rows > 0 and table.concat(rows, "\n") or "none" end

local commands = {}

function commands.tabs()
  local rows = {}
  for i, tab in ipairs(tabs) do rows[i] = row(tab, tab == focused and "  (in focus)" or "") end
  return format_rows(rows)
end

function commands.live()
  local rows = {}
  for i, live in ipairs(session.live()) do rows[i] = row(live, live.finished and "  (exited)" or "") end
  for _, name in ipairs(host.cli_sessions()) do table.insert(rows, name .. "  (of the command line)") end
  return format_rows(rows)
end

function commands.focus(id) session.focus(id) end

function commands.attach(id)
  session.attach(id ~= "" and id or fail "usage: :attach ID|SESSION|all")
  if id == "all" then return commands.tabs() end
  view()
end

function commands.notifications(setting)
  if setting ~= "on" and setting ~= "off" then fail "usage: :notifications on|off" end
  notifying = setting == "on"
  subscribe()
  for _, tab in ipairs(tabs) do
    if tab.cli then subscribe(tab) end
  end
end

function commands.rpc(rest) return rpc(rest:match "^(%S*)%s*(.*)$") end

function commands.help()
  return [[
session.spawn{"python", rows = 24}    start a plugin's program; plugins() lists them
session.attach "NAME"                 adopt an adapter, or a command-line session
send.text "1 + 1"   send.key "tab"    send input; send.intent{"NAME", key = value}
wait(matches "^2")  wait()            until a matcher holds, or the turn is over
turn{"send_prompt", prompt = "1"}     send, wait, and give the state and output
state()  view()  inspect()            the state, the screen, what the plugin saw
transcript.snapshot()                 the history and the screen
call("resize", {cols = 90, rows = 9}) any operation, on the session in focus
:tabs  :focus ID  :live  :attach ID|SESSION|all  :notifications on|off
:rpc METHOD {JSON}  :tips  :help  :quit]]
end

function commands.tips()
  return [[
Calls:    f"text" and f{...} need no parentheses. s(2) is 2000 milliseconds.
Turns:    turn{"send_prompt", prompt = "6 * 7"}.output is the answer alone.
Waits:    wait(any_of(contains "ok", exited()), {timeout = s(5)}); Ctrl+C stops one.
Editing:  Tab completes, Ctrl+R searches, Right takes the hint. A local lasts one chunk.
Secrets:  a chunk that starts with a space stays out of the history.]]
end

local hooks = {}

function hooks.command(line)
  local name, rest = line:match "^(%S*)%s*(.*)$"
  local result = (commands[name] or fail("there is no command :" .. name .. "; :help lists them"))(rest)
  if result then return result end
end

function hooks.prompt() return focused and focused.adapter or "lua" end

-- Describes a session that has changed: its exit, or a new state.
function hooks.describe_change(name, exit_code)
  local tab = notifying and find(name)
  if not tab then return end
  if exit_code then return ("[%s] exited with code %d"):format(tab.adapter, exit_code) end
  local old = tab.state
  record_state(tab, rpc("adapter.state", { adapter = tab.adapter }))
  if tab.state ~= old and tab.state ~= "exited" then return ("[%s] %s"):format(tab.adapter, tab.state) end
end

local function keys(members, prefix)
  local names = {}
  for key in pairs(type(members) == "table" and members or {}) do
    if type(key) == "string" then table.insert(names, prefix .. key) end
  end
  return names
end

local key_names = {
  "enter", "escape", "tab", "shift-tab", "backspace", "delete", "space", "up", "down", "left", "right",
  "home", "end", "page-up", "page-down", "insert", "ctrl-c", "ctrl-d",
}

-- The word at the end of a line, followed by its completions.
function hooks.complete(line)
  if line:find "^:%a*$" then return line, ":quit", unpack(keys(commands, ":")) end
  local call, word = line:match "([%w_.]+)%s*[({]?%s*[\"']([%w_-]*)$"
  if call == "send.key" then return word, unpack(key_names) end
  if call == "turn" or call == "send.intent" then return word, unpack(plugins.describe(get_tab().plugin).intents) end
  if call == "session.spawn" or call == "session.resume" or call == "plugins.describe" then return word, unpack(plugins()) end
  word = line:match "[%w_.]*$"
  local path, members = word:match "^.*%." or "", _G
  for name in path:gmatch "[^.]+" do members = type(members) == "table" and members[name] end
  return word, unpack(keys(members, path))
end

return hooks
