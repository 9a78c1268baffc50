-- Extracts the values that a state's metadata reports.
local layout = require "layout"
local M = {}

local PERMISSION_MODES = { ["auto mode"] = "auto", ["bypass permissions"] = "bypass", ["plan mode"] = "plan", ["accept edits"] = "accept_edits" }
local USAGE_COUNTS = {
  cost_usd = "total cost:%s*%$([%d.]+)", lines_added = "(%d+) lines? added", lines_removed = "(%d+) lines? removed",
}
local TOKEN_COUNTS = { input_tokens = "input", output_tokens = "output", cache_read_tokens = "cache read", cache_write_tokens = "cache write" }
local UNITS = { k = 1e3, m = 1e6 }
local SECONDS = { s = 1, m = 60, h = 3600, d = 86400 }

local function join_rows(rows)
  local lines = {}
  for index, row in ipairs(rows) do lines[index] = row.text end
  return table.concat(lines, "\n")
end

function M.parse_status(footer)
  local status = {}
  for _, row in ipairs(footer) do
    status.model = row.text:match("%[(%a[^%]]*)%]$") or status.model
    for wording, mode in pairs(PERMISSION_MODES) do
      if row.lower:find(wording .. " on", 1, true) then status.permission_mode = mode end
    end
  end
  return next(status) and status
end

local function parse_duration(text)
  if not text then return nil end
  local total = 0
  for amount, unit in text:gmatch("(%d[%d.]*)([smhd])%f[%A]") do total = total + (tonumber(amount) or 0) * SECONDS[unit] end
  return total
end

function M.parse_usage(rows)
  local text, usage, limit = join_rows(rows):lower(), { limits = {} }, nil
  for key, pattern in pairs(USAGE_COUNTS) do usage[key] = tonumber(text:match(pattern) or "") end
  for key, label in pairs(TOKEN_COUNTS) do
    local amount, unit = text:match("(%d[%d.]*)([km]?) " .. label)
    usage[key] = tonumber(amount or "") and tonumber(amount) * (UNITS[unit] or 1)
  end
  usage.api_duration_s = parse_duration(text:match("duration %(api%):([^\n]*)"))
  usage.wall_duration_s = parse_duration(text:match("duration %(wall%):([^\n]*)"))
  for _, row in ipairs(rows) do
    if row.lower:find("^current ") or row.lower == "extra usage" then
      limit = {}
      usage.limits[row.lower] = limit
    elseif limit then
      limit.percent_used = tonumber(row.lower:match("(%d+)%% used") or "") or limit.percent_used
      limit.resets = row.text:match("^Resets (.*)") or limit.resets
      limit.status = row.lower:find("^extra usage .") and row.text or limit.status
    end
  end
  return usage
end

local function parse_permission(rows, options)
  local text = "\n" .. join_rows(rows)
  local tool, summary = text:match("\nAllow (%u%w*)[^:\n]*: ([^\n]*)")
  if not tool then tool, summary = text:match("\n(%u%w*) %l+\n([^\n]*)") end -- a heading such as "Bash command"
  if not options then
    options = {}
    for label in text:gmatch("%[%a+%] (%a+)") do options[#options + 1] = label end
  end
  return { tool = tool, summary = summary, options = options }
end

local function parse_plan(rows, menu)
  rows = table.move(rows, 1, menu and menu.first_index - 1 or #rows, 1, {})
  rows = layout.slice_after_last(rows, function(row) return row.lower:find("^plan[%a ]-:?$") or row.lower:find("plan:$") end)
  local last_index = #rows
  while last_index > 0 and rows[last_index].text:find("%?$") do last_index = last_index - 1 end
  return join_rows(table.move(rows, 1, last_index, 1, {}))
end

function M.parse_dialog(state, rows, menu)
  local options = menu and menu.labels
  if state == "waiting_for_permission" then return { permission = parse_permission(rows, options) } end
  if state == "waiting_for_plan_approval" then return { plan = parse_plan(rows, menu), options = options } end
  return { [state:match("^waiting_for_(.*)")] = options and { options = options } }
end

return M
