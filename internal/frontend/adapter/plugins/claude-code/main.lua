-- Claude Code, classified by the layout and wording of its screens.
local classify_screen = require "classify"
local action, matcher = tui.action, tui.matcher
local M = {}

-- A state must last this long to end a wait, as a screen is drawn in several writes.
local STABLE_MS = 300
local BUSY_STATES = { thinking = true, cancelling = true, ready = true }

local last_prompt, last_options, last_response

local function split_words(text)
  local words = {}
  for word in text:gmatch("%S+") do words[#words + 1] = word end
  return words
end

function M.describe()
  return {
    states = split_words [[starting ready thinking cancelling completed_turn error usage_screen local_ui_screen
      waiting_for_login waiting_for_trust waiting_for_model_select waiting_for_enter_plan_mode waiting_for_plan_approval
      waiting_for_permission waiting_for_external_editor waiting_for_user_input]],
    intents = split_words [[approve approve_trust attach_file cancel choose_option deny deny_trust dismiss_welcome expand
      force_cancel key model_effort_left model_effort_right send_prompt slash_command steer]],
  }
end

function M.classify(observation)
  local result, options = classify_screen(observation, last_prompt)
  last_options, last_response = options, result.metadata.turn and result.metadata.turn.text
  return result
end

local function is_stable(observation) return observation.stable_ms >= STABLE_MS or observation.exit_code ~= nil end

function M.has_started(observation) return observation.screen ~= "" and is_stable(observation) end

function M.is_turn_over(observation)
  return M.has_started(observation) and not BUSY_STATES[classify_screen(observation, last_prompt).state]
end

function M.wait_start_matcher() return matcher.lua { predicate = "has_started" } end

function M.wait_turn_matcher() return matcher.lua { predicate = "is_turn_over" } end

function M.reply(output) return last_response or output end

local function require_text(params, name)
  local value = params[name]
  if type(value) ~= "string" or not value:find("%S") then error(name .. " must be a non-empty string", 0) end
  return value
end

function M.send_prompt(params)
  last_prompt = require_text(params, "prompt")
  return { actions = { action.bracketed_paste(last_prompt), action.key("enter") }, last_intent = "prompt_submitted" }
end

M.steer = M.send_prompt

function M.slash_command(params)
  local command = require_text(params, "command"):gsub("^/?", "/")
  return { actions = { action.bracketed_paste(command), action.key("enter") }, last_intent = "slash_command" }
end

function M.attach_file(params) return { actions = { action.bracketed_paste(require_text(params, "path")) } } end

local function find_option_index(label)
  local options, matches = last_options or {}, {}
  for index, option in ipairs(options) do
    if option:lower() == label:lower() then return index end
    if option:lower():find(label:lower(), 1, true) then matches[#matches + 1] = index end
  end
  if #matches == 1 then return matches[1] end
  error(("option %q matches %d of the options [%s]"):format(label, #matches, table.concat(options, "; ")), 0)
end

local function select_number(index) return { actions = { action.text(tostring(index)), action.key("enter") } } end

function M.choose_option(params)
  local index = params.index or tonumber(params.option or "") or find_option_index(require_text(params, "option"))
  local count = last_options and #last_options or 9
  if math.type(index) ~= "integer" or index < 1 or index > count then error("index must be an integer from 1 to " .. count, 0) end
  return select_number(index)
end

function M.approve_trust() return select_number(1) end

function M.deny_trust() return select_number(2) end

local function create_key_intent(keys, last_intent)
  return function()
    local actions = {}
    for index, key in ipairs(split_words(keys)) do actions[index] = action.key(key) end
    return { actions = actions, last_intent = last_intent }
  end
end

M.approve = create_key_intent "enter"
M.deny = create_key_intent "escape"
M.dismiss_welcome = create_key_intent("enter", "welcome_dismissed")
M.cancel = create_key_intent("escape", "cancelling")
M.force_cancel = create_key_intent("escape escape", "cancelling")
M.expand = create_key_intent "ctrl-o"
M.model_effort_left = create_key_intent "left"
M.model_effort_right = create_key_intent "right"

return M
