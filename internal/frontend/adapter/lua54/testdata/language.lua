-- Every assertion here also holds in the reference implementation of Lua 5.4.
local function check(actual, expected)
  if actual ~= expected then error(("got %s, expected %s"):format(tostring(actual), tostring(expected)), 2) end
end
local function join(...)
  local values = table.pack(...)
  for index = 1, values.n do values[index] = tostring(values[index]) end
  return table.concat(values, ",")
end

-- Constructs that gopher-lua miscompiles.
local function replace_all(text)
  for _, pattern in ipairs { "a", "b" } do text = (text:gsub(pattern, "x")) end
  return text
end
check(replace_all "abc", "xxc")
local function get_words() return "one two" end
local words = {}
for word in (get_words() .. " three"):gmatch "%S+" do words[#words + 1] = word end
check(join(table.unpack(words)), "one,two,three")
for index = #(get_words() .. "x"), #(get_words() .. "x") do check(index, 8) end
local first, second = 1, 2
first, second = second, first
check(join(first, second), "2,1")
local list, index = {}, 1
list[index], index = "a", 2
check(list[1], "a")
local function get_false() return false end
first = get_false() and 1
check(first, false)
second = (get_words() or 1) and second
check(second, 1)
do local a, b, c = "stale", "stale", "stale" end
for key, value in next, { "only" } do check(join(key, value), "1,only") end
local get_words = function() return get_words() .. "!" end
check(get_words(), "one two!")
check(#{ 1, 2, key = string.byte("abc", 1, 3) }, 2)
check(010, 10)
local arg = "outer"
check((function(a, ...) local b = 2 return join(arg, a, b, ...) end)(1, 3, 4), "outer,1,2,3,4")

-- Syntax.
check(_ENV, _G)
do local _ENV = nil end
local limit <const> = 3;;
local closures = {}
for count = 1, limit do
  if count == 2 then goto continue end
  do closures[#closures + 1] = function() return count end end
  ::continue::
end
check(join(closures[1](), closures[2]()), "1,3")
for _, item in ipairs { "x", "y" } do
  closures[1] = function() return item end
  break
end
check(closures[1](), "x")
repeat local done = true until done
check("\x41\u{276F}\z
       \65\t", "A❯A	")
check([==[
]]]==], "]]")
check(0x10 + 0x.8p1 + 1e1 + .5, 27.5)
check(2 ^ 3 ^ 2, 512)
check(-2 ^ 2, -4)
check(1 .. 2 == "12" and not nil, true)
local object = { name = "o" }
function object:describe(...) return self.name .. select("#", ...) .. (...) end
check(object:describe(7, 8), "o27")

-- Integer operators.
check(join(7 // 2, -7 // 2, 6 & 3, 6 | 3, 6 ~ 3, ~5, 1 << 4, 256 >> 4, 1 << 64, -1 >> 60), "3,-4,2,7,5,-6,16,16,0,15")
check(1 | 2 & 3 << 1, 3)
check((1 - 8) % 3, 2)
check((1 + 4.5) % 2, 1.5)
check(7.5 // 2, 3)
local hash = 0x811c9dc5
for position = 1, 6 do hash = ((hash ~ ("foobar"):byte(position)) * 0x01000193) & 0xffffffff end
check(("%08x"):format(hash), "bf9cf968")
check((4000000007 * 16777619 + 1) % 4294967296, 1504707334)
check(setmetatable({}, { __band = function() return "and" end }) & 1, "and")
check(pcall(function() return 1.5 & 1 end), false)

-- Patterns.
check(join(("THE (quick) fox"):find "%f[%a]%a+%f[%A]"), "1,3")
check(join(("concat cat"):gsub("%f[%w]cat%f[%W]", "dog")), "concat dog,1")
check(("f(a(b)c)d"):match "%b()", "(a(b)c)")
check(join(("say 'hi' now"):match "(['\"])(.-)%1()"), "',hi,9")
check(join(("abc"):gsub("%w*", "-")), "-,1")
check(join(("abc"):gsub("", "-")), "-a-b-c-,4")
check(join(("aaa"):gsub("^a", "%0%%")), "a%aa,1")
check(join(("a b"):gsub("%w", { a = 1, b = false })), "1 b,2")
check(join(("a=1, b=2"):gsub("(%w)=(%w)", function(key, value) return value .. key end, 1)), "1a, b=2,1")
check(join(("a.b"):find(".", 1, true)), "2,2")
check(join(("abc"):find("", 10)), "nil")
check(join(("abc"):match "x"), "nil")
check(("a]-^"):match "[]^-]+", "]-^")
check(("colour"):match "^colou?r$", "colour")
check(("ab"):gmatch(".", 2)(), "b")
check(pcall(string.match, "a", "[a"), false)

-- Libraries.
check(join(("ab"):byte()), "97")
check(("ab"):rep(3, "-"), "ab-ab-ab")
check(("É\xffA"):lower(), "É\xffa")
check(join(utf8.len "a❯b", utf8.char(97, 0x276f), utf8.codepoint("a❯", 1, -1)), "3,a❯,97,10095")
check(join(utf8.len "a\xff"), "nil,2")
check(join(utf8.offset("a❯b", 3), utf8.offset("a❯b", -2), utf8.offset("a❯b", 0, 3), utf8.offset("a", 3)), "5,2,2,nil")
check(("❯a"):match(utf8.charpattern), "❯")
for position, code in utf8.codes "❯" do check(join(position, code), "1,10095") end
check(join(table.unpack(table.move({ 1, 2, 3 }, 1, 2, 2))), "1,1,2")
check(join(math.type(1), math.type(1.5), math.tointeger(1.5), rawlen { 1, 2 }), "integer,float,nil,2")
check(join(xpcall(join, error, 1, 2)), "true,1,2")
