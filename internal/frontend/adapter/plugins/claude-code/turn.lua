-- Reads the progress of the current turn: the rows after the last echoed prompt.
local layout = require "layout"
local M = {}

local ERROR_BANNERS = {
  "^api error", "^credit balance is too low", "^you've hit your .*limit", "^you've reached your .*limit", "^you've used %D*limit",
  "^you've used 100%%", "^you're out of ", "^[%w%- ]*limit reached", "^rate limit", "^invalid api key", "^oauth token .*expired",
  "^oauth token .*revoked", "^authentication failed", "^authentication error",
  "^not logged in", "run /login$", "^connection error", "^connection failed", "^network error",
  "^unable to connect", "^request timed out", "^request failed", "^prompt is too long", "^overloaded",
}
local INTERRUPTIONS = { "^interrupted by user", "^interrupted ·", "^interrupted%.?$", "^%[request interrupted", "^user rejected " }
local ERROR_KINDS = {
  { "quota", { "credit", "extra usage", "billing", "quota" } },
  { "context", { "too long", "context limit" } },
  { "rate_limit", { "limit", "%f[%d]429%f[%D]" } },
  { "auth", { "api key", "auth", "/login", "logged in", "%f[%d]40[13]%f[%D]" } },
  { "connection", { "connect", "network", "timed out" } },
}

local function get_message(row) return (row.kind == "result" or row.kind == "response") and row.content or row.text end

-- A failed tool prints errors too, but the turn continues.
local function is_error_banner(row, last_response)
  local message = get_message(row):lower()
  if message:find("^api error ?[:(]") then return row.kind ~= "continuation" end
  local is_tool_result = row.kind == "result" and last_response and last_response.content:find("^[%w_:%- ]+%(")
  if row.kind ~= "text" and row.kind ~= "result" or is_tool_result then return false end
  return layout.matches_any(message, ERROR_BANNERS) or row.kind == "text" and message:find("^error:") ~= nil
end

local function get_error_kind(message)
  for _, entry in ipairs(ERROR_KINDS) do
    if layout.matches_any(message:lower(), entry[2]) then return entry[1] end
  end
  return "unknown"
end

local function shows_activity(row)
  if row.kind == "spinner" then return true end
  if row.kind == "continuation" or row.kind == "response" then return false end
  return layout.matches_any(get_message(row):lower(), { "%f[%w]esc to interrupt", "ctrl%+c to interrupt", "retrying in %d", "^running…" })
end

local function extract_text(screen, first_row, completion_row)
  local lines = {}
  for index = first_row.index, completion_row.index - 1 do
    local row = screen.rows[index]
    lines[#lines + 1] = row.kind == "response" and row.content or (" "):rep(row.indent - 2) .. row.text
  end
  return table.concat(lines, "\n"):match("^.*%S")
end

-- Returns {prompt, is_active, is_interrupted, is_complete, has_content, error, text}.
function M.parse(screen)
  local rows, echo = layout.slice_after_last(screen.body, function(row) return row.kind == "prompt" end)
  local turn = { prompt = echo and echo.content }
  local last_response, has_text
  for _, row in ipairs(rows) do
    if row.kind == "response" then
      last_response, turn.has_content = row, true
      turn.is_complete, turn.is_interrupted, turn.error, turn.text = false, false, nil, nil
    end
    if row.kind == "completion" then
      -- The marker can be drawn before any output, and then ends nothing.
      turn.is_active, turn.is_complete = false, turn.has_content or has_text
      turn.text = last_response and extract_text(screen, last_response, row)
    elseif shows_activity(row) then
      turn.is_active = true
    elseif is_error_banner(row, last_response) then
      turn.error = turn.error or { kind = get_error_kind(get_message(row)), message = get_message(row) }
    elseif (row.kind == "text" or row.kind == "result") and layout.matches_any(get_message(row):lower(), INTERRUPTIONS) then
      turn.is_active, turn.is_interrupted = false, true
    elseif row.kind == "result" and not last_response and echo and echo.content:find("^[/!]") then
      turn.is_complete = true -- a local command has no completion marker
    elseif row.kind == "text" and row.indent < 2 or row.kind == "continuation" or not echo then
      has_text = true
    end
  end
  for _, row in ipairs(screen.footer) do turn.is_active = turn.is_active or shows_activity(row) end
  return turn
end

return M
