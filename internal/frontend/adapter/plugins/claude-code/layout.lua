-- Splits a screen into rows, each with a kind. The other modules match wording
-- only in rows of the right kind, so a response that quotes a dialog or an error
-- is not taken for one.
local M = {}

local function create_set(words)
  local set = {}
  for word in words:gmatch("%S+") do set[word] = true end
  return set
end

local PROMPT_GLYPHS = create_set "❯ > ›"
local RESPONSE_GLYPHS = create_set "⏺ ●"
local SPINNER_GLYPHS = create_set "· ✢ ✳ ✶ ✷ ✸ ✹ ✺ ✻ ✼ ✽ ✱ ✦ ∗ ∴ * ◐ ◓ ◑ ◒"
local RULE_GLYPHS = create_set "─ ━ ═ ╌ ╭ ╰ ▔"
local FOOTER_PATTERNS = { "^⏵⏵", "^⏸", "shift%+tab to cycle", "^%? for shortcuts", "^%S+ @ %S+ ", "  %[%a[^%]]*%]$" }

function M.matches_any(text, patterns)
  for _, pattern in ipairs(patterns) do
    if text:find(pattern) then return true end
  end
  return false
end

local function parse_row(line)
  line = line:gsub("\u{A0}", " "):gsub("’", "'")
  line = line:match("^%s*│ ?(.*)│$") or line
  local indent = #line:match("^ *")
  local text = line:sub(indent + 1):match("^.*%S") or ""
  local glyph, content = text:match("^(%S+)%s*(.*)")
  return { indent = indent, text = text, lower = text:lower(), glyph = glyph, content = content }
end

local function get_kind(row, in_response)
  if row.text == "" then return "blank" end
  if RESPONSE_GLYPHS[row.glyph] and row.indent < 2 then return "response" end
  if row.glyph == "⎿" then return "result" end
  if in_response and row.indent >= 2 then return "continuation" end
  if RULE_GLYPHS[row.text:sub(1, 3)] then return "rule" end
  if PROMPT_GLYPHS[row.glyph] and row.indent < 2 then return "prompt" end
  if SPINNER_GLYPHS[row.glyph] or row.glyph:find("^\xE2[\xA0-\xA3].$") then -- the second is Braille
    if row.content:find("^%S+ for %d[%d.]*%a") then return "completion" end
    if row.content:find("…") or row.content:find("%.%.%.") then return "spinner" end
  end
  return "text"
end

-- The footer is the last few rows, starting at the first that has its wording.
local function mark_footer(rows)
  local first_index
  for index = #rows, math.max(#rows - 4, 1), -1 do
    local row = rows[index]
    if row.kind ~= "text" and row.kind ~= "continuation" and row.kind ~= "blank" and row.text ~= row.glyph then break end
    if M.matches_any(row.lower, FOOTER_PATTERNS) then first_index = index end
  end
  for index = first_index or #rows + 1, #rows do
    if rows[index].kind ~= "prompt" then rows[index].kind = "footer" end
  end
end

-- Submitted prompts are echoed with the input box's glyph. The box is the last
-- such row, if that is empty or touches a rule or the footer.
local function find_input_index(rows)
  for index = #rows, 1, -1 do
    local row = rows[index]
    if row.kind == "response" or row.kind == "completion" or row.kind == "spinner" then return nil end
    if row.kind == "prompt" then
      local previous_kind, next_kind = (rows[index - 1] or {}).kind, (rows[index + 1] or {}).kind
      local is_framed = previous_kind == "rule" or next_kind == "footer"
      if row.content:find("^%d+%. ") then is_framed = previous_kind == "rule" and next_kind == "rule" end
      return (row.content == "" or row.content:find('^Try "') or is_framed) and index or nil
    end
  end
end

-- Returns {rows, body, input, footer}. The body is the non-blank rows above the input box.
function M.parse(screen)
  local rows, in_response = {}, false
  for line in (screen .. "\n"):gmatch("([^\n]*)\n") do
    local row = parse_row(line)
    row.kind = get_kind(row, in_response)
    in_response = row.kind == "response" or row.kind == "result" or in_response and (row.kind == "blank" or row.kind == "continuation")
    rows[#rows + 1] = row
  end
  mark_footer(rows)
  local input_index = find_input_index(rows)
  local layout = { rows = rows, body = {}, footer = {}, input = rows[input_index or 0] }
  for index, row in ipairs(rows) do
    row.index = index
    if row.kind ~= "blank" and row.kind ~= "rule" and index ~= input_index then
      table.insert((row.kind == "footer" or index > (input_index or #rows)) and layout.footer or layout.body, row)
    end
  end
  return layout
end

-- Returns the rows after the last one that satisfies the predicate, and that row.
function M.slice_after_last(rows, predicate)
  for index = #rows, 1, -1 do
    if predicate(rows[index]) then return table.move(rows, index + 1, #rows, 1, {}), rows[index] end
  end
  return rows, nil
end

-- Returns the last row whose lowercase text matches one of the patterns.
function M.find_row(rows, patterns)
  local _, row = M.slice_after_last(rows, function(row) return M.matches_any(row.lower, patterns) end)
  return row
end

function M.filter_kind(rows, kind)
  local filtered = {}
  for _, row in ipairs(rows) do
    if row.kind == kind then filtered[#filtered + 1] = row end
  end
  return filtered
end

return M
