-- The parts of Lua 5.4's libraries that can be written on top of gopher-lua's.
local byte, log, rep, unpack, xpcall51 = string.byte, math.log, string.rep, unpack, xpcall

function string.byte(text, first, last) return byte(text, first or 1, last or first or 1) end

function string.rep(text, count, separator)
  if not separator or count < 1 then return rep(text, count) end
  return rep(text .. separator, count - 1) .. text
end

for _, name in ipairs { "pack", "packsize", "unpack" } do
  string[name] = function() error("string." .. name .. " is a Lua 5.4 feature that is not supported", 2) end
end

table.unpack = unpack

function table.pack(...) return { n = select("#", ...), ... } end

function table.move(source, first, last, target_index, target)
  target = target or source
  local start, stop, step = first, last, 1
  if target_index > first then start, stop, step = last, first, -1 end
  for index = start, stop, step do target[index - first + target_index] = source[index] end
  return target
end

math.huge, math.maxinteger, math.mininteger = 1 / 0, 2 ^ 53, -2 ^ 53

function math.log(number, base) return base and log(number) / log(base) or log(number) end

function math.tointeger(value)
  if type(value) == "number" and value == math.floor(value) and math.abs(value) <= 2 ^ 53 then return value end
  return nil
end

function math.type(value)
  if type(value) ~= "number" then return nil end
  return math.tointeger(value) and "integer" or "float"
end

function rawlen(value)
  if type(value) == "string" then return #value end
  return table.getn(value)
end

function xpcall(body, handler, ...)
  local arguments = table.pack(...)
  return xpcall51(function() return body(unpack(arguments, 1, arguments.n)) end, handler)
end
