-- Recognizes the dialogs and panels that replace the input box.
local layout = require "layout"
local metadata = require "metadata"
local M = {}

local SELECTION_GLYPHS = { ["❯"] = true, [">"] = true, ["›"] = true, ["▸"] = true }
local KEY_HINTS = {
  "%f[%w]esc%a* to [cdeg]%a+", "%f[%w]esc exit", "%f[%w]esc cancel", "%f[%w]enter to %a+", "%[enter%]", "%[esc%]", "[%[(]y/n[%])]",
}
-- A dialog is identified by the wording of an option, or else by the title nearest to its options.
local DIALOGS = {
  { state = "waiting_for_enter_plan_mode", options = { "enter plan mode" }, titles = { "^enter plan mode", "wants to enter plan mode" } },
  {
    state = "waiting_for_plan_approval",
    options = { "keep planning", "manually approve", "auto%-accept edits", "approve plan" },
    titles = { "^ready to code", "^approve .*plan", "^accept .*plan", "^exit plan mode", "^here is claude's plan", "proceed with .*plan" },
  },
  {
    state = "waiting_for_trust",
    options = { "trust this %a+" },
    titles = { "^do you trust", "^quick safety check", "^accessing workspace", "^trust this" },
  },
  {
    state = "waiting_for_login",
    options = { "claude account", "console account" },
    titles = { "^select login method", "^log ?in to ", "^sign in ", "enter to log ?in", "^paste code here", "^browser didn't open" },
    needs_no_controls = true,
  },
  { state = "waiting_for_model_select", options = {}, titles = { "^select .*model", "^choose .*model", "^switch .*model" } },
  {
    state = "waiting_for_permission",
    options = { "don't ask again", "^yes, .*allow", "^always allow", "^allow once" },
    titles = { "^do you want to ", "^would you like to proceed", "^allow ", "^permission re", "requires approval", "needs your permission" },
  },
}

-- Returns the last run of numbered rows as {labels, first_index, has_selection}.
local function parse_menu(rows)
  local menu
  for index, row in ipairs(rows) do
    local is_selected = SELECTION_GLYPHS[row.glyph]
    local number, label = (is_selected and row.content or row.text):match("^(%d+)[.)]%s+(.*)")
    if number and not (menu and tonumber(number) == #menu.labels + 1) then
      menu = { labels = {}, first_index = index }
    end
    if number then
      table.insert(menu.labels, (label:gsub("%s%s.*", ""))) -- a description may follow in a second column
      menu.has_selection = menu.has_selection or is_selected
    end
  end
  return menu and #menu.labels > 1 and menu or nil
end

local function find_dialog(rows, menu)
  for _, dialog in ipairs(menu and DIALOGS or {}) do
    for _, label in ipairs(menu.labels) do
      if layout.matches_any(label:lower(), dialog.options) then return dialog end
    end
  end
  for index = menu and menu.first_index - 1 or #rows, 1, -1 do
    for _, dialog in ipairs(DIALOGS) do
      if layout.matches_any(rows[index].lower, dialog.titles) then return dialog, index end
    end
  end
end

local function is_conversation_row(row)
  local is_echo = row.kind == "prompt" and not row.content:find("^%d+[.)] ")
  return is_echo or row.kind == "response" or row.kind == "completion" or row.kind == "spinner"
end

local function detect_panel(rows, menu, has_key_hint)
  if layout.find_row(rows, { "^current session", "^current week", "^total cost:" }) and (has_key_hint or layout.find_row(rows, { "%% used$" })) then
    return { state = "usage_screen", evidence = "the usage panel is open", metadata = { usage = metadata.parse_usage(rows) } }
  elseif menu and menu.has_selection and layout.find_row(table.move(rows, 1, menu.first_index - 1, 1, {}), { "%?$" }) then
    return { state = "waiting_for_user_input", evidence = "a question with options", options = menu.labels, metadata = { options = menu.labels } }
  elseif has_key_hint or menu and menu.has_selection then
    return { state = "local_ui_screen", evidence = "a panel has replaced the input box", options = menu and menu.labels }
  end
end

-- Returns {state, evidence, metadata, options}, or nil if no dialog is open.
function M.detect(screen)
  local rows = layout.slice_after_last(screen.body, is_conversation_row)
  local menu, last_row = parse_menu(rows), rows[#rows]
  if not last_row then return nil end
  if last_row.kind == "text" and last_row.lower:find("^waiting for permission[.…]*$") then
    return { state = "waiting_for_permission", evidence = "a permission dialog is pending" }
  elseif last_row.kind == "text" and last_row.lower:find("^save and close .*editor") then
    return { state = "waiting_for_external_editor", evidence = "an external editor is open" }
  end
  local has_selection = menu and menu.has_selection
  -- Above an input box, only a menu outside any response can be live.
  if screen.input and not (has_selection and rows[menu.first_index].kind ~= "continuation") then return nil end
  if not has_selection then
    rows = layout.filter_kind(rows, "text")
    menu = parse_menu(rows)
  end
  local has_key_hint = layout.find_row(rows, KEY_HINTS) or layout.find_row(screen.footer, KEY_HINTS)
  local dialog, title_index = find_dialog(rows, has_selection and menu)
  if menu and not has_selection and menu.first_index < (title_index or math.huge) then menu = nil end -- a list, such as a plan's steps
  if dialog and (menu or has_key_hint or dialog.needs_no_controls or last_row.text:find("%?$")) then
    return {
      state = dialog.state, evidence = "a dialog is open", options = menu and menu.labels,
      metadata = metadata.parse_dialog(dialog.state, rows, menu),
    }
  end
  return not screen.input and detect_panel(rows, menu, has_key_hint) or nil
end

return M
