-- Any program, classified only by its kernel state and a shell's marks.
local action, matcher = tui.action, tui.matcher
local M = {}

function M.describe() return { states = { "ready", "busy", "exited" } } end

function M.classify(look)
  if look.exit_code then return "exited" end
  local busy = look.activity == "running" or look.activity == "stopped"
  return { state = busy and "busy" or "ready", evidence = look.activity }
end

function M.send_prompt(params) return { actions = { action.submit(params.prompt) } } end

function M.interrupt() return { actions = { action.interrupt() } } end

function M.wait_turn_matcher() return matcher.state("ready", "exited") end

return M
