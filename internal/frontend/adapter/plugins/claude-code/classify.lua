-- Names the state of a screen.
local dialog = require "dialog"
local layout = require "layout"
local metadata = require "metadata"
local turn_parser = require "turn"

local WELCOME_PATTERNS = { "welcome back", "welcome to claude", "tips for getting started" }

-- Whether the input box still holds the prompt that was sent, and not a suggestion or a placeholder.
local function holds_prompt(input, prompt)
  if not input or input.content == "" then return false end
  return input.content:find("^%[Pasted text") or prompt and prompt:match("^%s*(.*)"):sub(1, #input.content) == input.content
end

-- Returns the state and its evidence when no dialog is open.
local function classify_conversation(screen, turn, last_intent, prompt)
  local is_submitted, is_cancelling = last_intent == "prompt_submitted", last_intent == "cancelling"
  if turn.is_active then
    return is_cancelling and "cancelling" or "thinking", "an activity indicator is shown"
  elseif is_submitted and holds_prompt(screen.input, prompt) then
    return "thinking", "the prompt is still in the input box"
  elseif turn.error then
    return "error", "an error banner is shown"
  elseif is_submitted and turn.is_complete and screen.input then
    return "completed_turn", "a completion marker follows the response"
  elseif is_submitted and not turn.is_interrupted then
    return "thinking", "the turn has no completion marker yet"
  elseif not (last_intent or turn.prompt or turn.has_content) and layout.find_row(screen.body, WELCOME_PATTERNS) then
    return "starting", "the welcome panel is shown"
  elseif screen.input then
    return "waiting_for_user_input", "the input box is shown"
  elseif is_cancelling then
    return "cancelling", "the input box has not returned"
  elseif turn.prompt or turn.has_content or #screen.footer > 0 then
    return "ready", "there is no input box, dialog or activity indicator"
  end
  return "starting", "the screen is not recognized"
end

-- Returns {state, evidence, confidence, metadata}, and the options of an open menu.
return function(observation, prompt)
  local screen = layout.parse(observation.screen)
  local turn = turn_parser.parse(screen)
  local result = dialog.detect(screen)
  if not result or result.state == "local_ui_screen" and turn.is_active then
    local state, evidence = classify_conversation(screen, turn, observation.last_intent, prompt)
    result = { state = state, evidence = evidence, metadata = {} }
    result.metadata.error = state == "error" and turn.error or nil
    result.metadata.turn = state == "completed_turn" and turn.text and { text = turn.text } or nil
  elseif result.state == "usage_screen" and observation.last_intent == "prompt_submitted" then
    result.state = "completed_turn" -- the panel is the answer to /usage
  end
  local options = result.options
  result.options, result.metadata = nil, result.metadata or {}
  result.metadata.status, result.metadata.exit_code = metadata.parse_status(screen.footer), observation.exit_code
  result.confidence = (result.state == "ready" or result.state == "starting") and 0.6 or 0.8 -- fixed values, not probabilities
  return result, options
end
