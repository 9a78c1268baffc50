-- Python's debugger.
local action, matcher = tui.action, tui.matcher
local M = {}

local asking = { line = true, password = true, key = true }

function M.describe() return { states = { "starting", "paused", "busy", "input", "exited" } } end

local function last_stop(screen)
  local stop
  for file, line, name in ("\n" .. screen):gmatch("\n> ([^\n]-)%((%d+)%)([^\n(]+)%(%)") do
    stop = { file = file, line = tonumber(line), ["function"] = name }
  end
  return stop
end

function M.classify(look)
  if look.exit_code then return "exited" end
  if look.line:find("%(Pdb%)$") then return { state = "paused", metadata = last_stop(look.screen) } end
  if asking[look.activity] then return "input" end
  return (look.last_intent or look.screen:find("(Pdb)", 1, true)) and "busy" or "starting"
end

local function command(line, ...)
  return { actions = { action.wait(matcher.state(...)), action.text(line), action.key("enter") }, last_intent = "command" }
end

function M.send_prompt(params)
  assert(type(params.prompt) == "string" and not params.prompt:find("\n"), "send_prompt needs a prompt of one line")
  return command(params.prompt, "paused", "input")
end

for _, name in ipairs { "step", "next", "continue", "quit" } do
  M[name] = function() return command(name, "paused") end
end

function M.interrupt() return { actions = { action.interrupt() }, last_intent = "interrupt" } end

function M.wait_turn_matcher() return matcher.state("paused", "input", "exited") end

-- Leaves out the echo and the prompt.
function M.reply(output) return (output:gsub("\n?%(Pdb%)%s*$", ""):gsub("^[^\n]*\n?", "")) end

return M
