-- Python's interactive prompt.
local action, matcher = tui.action, tui.matcher
local M = {}

local asking = { line = true, password = true, key = true }
local listening = matcher.state("ready", "continuation", "input")
local typed = {} -- the lines of the last prompt

function M.describe() return { states = { "starting", "ready", "continuation", "busy", "input", "exited" } } end

function M.classify(look)
  if look.exit_code then return "exited" end
  -- Output that ends without a newline comes before the prompt, on its row.
  if look.line:find(">>>$") then return "ready" end
  if look.line == "..." then return "continuation" end
  if asking[look.activity] then return "input" end
  return (look.last_intent or look.screen:find(">>>", 1, true)) and "busy" or "starting"
end

-- Each line is typed when Python asks for it. A blank line ends a block.
function M.send_prompt(params)
  assert(type(params.prompt) == "string", "send_prompt needs a prompt")
  local actions = {}
  typed = {}
  for line in (params.prompt .. "\n"):gmatch("(.-)\r?\n") do
    -- A typed tab would complete.
    typed[#typed + 1] = line:gsub("^\t+", function(tabs) return ("    "):rep(#tabs) end)
    table.insert(actions, action.wait(listening))
    table.insert(actions, action.text(typed[#typed]))
    table.insert(actions, action.key("enter"))
  end
  return { actions = actions, last_intent = "send_prompt" }
end

function M.interrupt() return { actions = { action.interrupt() }, last_intent = "interrupt" } end

function M.quit() return { actions = { action.wait(matcher.state("ready")), action.eof() }, last_intent = "quit" } end

function M.wait_turn_matcher() return matcher.state("ready", "continuation", "input", "exited") end

-- What came before the echo of a typed line, if the row ends with that.
local function before_echo(row, line)
  for _, prompt in ipairs { ">>> ", "... " } do
    local echo = (prompt .. line):gsub("%s+$", "")
    if row:sub(-#echo) == echo then return row:sub(1, -#echo - 1) end
  end
end

-- Leaves out the echo of each line, and the last prompt. The first row is what was left of the prompt's.
function M.reply(output)
  local text = output:gsub(">>>%s*$", ""):gsub("\n%.%.%.%s*$", ""):gsub("^[^\n]*\n?", "")
  local kept, awaited = {}, 2
  for row in (text .. "\n"):gmatch("([^\n]*)\n") do
    local before = typed[awaited] and before_echo(row:gsub("%s+$", ""), typed[awaited])
    if before then awaited = awaited + 1 end
    if before ~= "" then table.insert(kept, before or row) end
  end
  typed = {}
  return (table.concat(kept, "\n"):gsub("\n$", ""))
end

return M
