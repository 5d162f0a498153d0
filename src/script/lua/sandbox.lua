-- Builds all that a user's script can see.
--
-- Left out is whatever reaches the outside, catches an error, runs when the step counter does not
-- (metatables), or can take long inside one step (patterns). The library's own loops are written
-- again here, where their steps count, or are paid for with `count_steps` before they start.

local count_steps, find_text, write_line, grundy, leave, random = ...
local error, next, type, select, tointeger = error, next, type, select, math.tointeger
local find, gsub = string.find, string.gsub
local sort_natively, mathtype, log = table.sort, math.type, math.log
-- A shorter loop in the library is no slower than a few steps.
local LONG = 1000

local env = {
  assert = assert, error = error, ipairs = ipairs, next = next, rawequal = rawequal,
  select = select, tonumber = tonumber, tostring = tostring, type = type,
  math = math, string = string, table = table,
  grundy = grundy, leave = leave, random = random,
}
env._G = env

local function leave_out(library, names, advice)
  for _, name in ipairs(names) do
    local message = ("`%s.%s` is left out; %s"):format(library, name, advice)
    env[library][name] = function() error(message, 2) end
  end
end
local NO_PATTERNS = "a script has no patterns, but find(text, 1, true), sub() and byte()"
leave_out("math", { "random", "randomseed" }, "adjust() may call random(low, high), which follows the seed")
leave_out("string", { "gmatch", "gsub", "match" }, NO_PATTERNS)
leave_out("string", { "dump" }, "a script cannot load code")

-- Lua collects its garbage before it gives up on memory, except when the library builds a string.
-- So each such function gets a second try, under its own name for the sake of its messages.
local WITH_RETRY = [[local NAME, pcall, collectgarbage = ...
return function(...)
  local is_done, text = pcall(NAME, ...)
  if is_done then return text end
  collectgarbage()
  return (NAME(...))
end]]
local function with_retry(library, name)
  local text = gsub(WITH_RETRY, "NAME", name)
  return load(text, "=sandbox")(library[name], pcall, collectgarbage)
end
for _, name in ipairs({ "format", "lower", "pack", "reverse", "upper" }) do
  string[name] = with_retry(string, name)
end
local rep, concat = with_retry(string, "rep"), with_retry(table, "concat")

function string.rep(text, count, separator)
  if text == "" and (separator or "") == "" then return "" end
  if (tointeger(count) or 0) > LONG then count_steps(0) end
  return (rep(text, count, separator))
end

function table.concat(list, separator, first, last)
  if last or type(list) == "table" and #list > LONG then count_steps(0) end
  return (concat(list, separator, first, last))
end

function string.find(text, part, start, is_plain)
  if not is_plain and type(part) == "string" and find(part, "[%^$*+?.(%[%%-]") then error(NO_PATTERNS, 2) end
  local first, last = find_text(text, part, start or 1)
  if first then return first, last end
  return nil
end

function env.print(...)
  local words = { ... }
  for i = 1, select("#", ...) do words[i] = tostring(words[i]) end
  count_steps(LONG)
  write_line(concat(words, "\t"))
end

local function position(at, last)
  at = tointeger(at)
  if not at or at < 1 or at > last then error("position out of bounds", 3) end
  return at
end

function table.insert(list, ...)
  local last = #list + 1
  if select("#", ...) == 1 then list[last] = ... return end
  if select("#", ...) ~= 2 then error("table.insert() takes a list, and then an item or a position and an item", 2) end
  local at, item = ...
  at = position(at, last)
  for i = last, at + 1, -1 do list[i] = list[i - 1] end
  list[at] = item
end

function table.remove(list, at)
  local last = #list
  at = (at == nil or at == last) and last or position(at, last + 1)
  local item = list[at]
  for i = at, last do list[i] = list[i + 1] end
  return item
end

function table.move(from, first, last, at, to)
  to = to or from
  if at > first then
    for i = last - first, 0, -1 do to[at + i] = from[first + i] end
  else
    for i = 0, last - first do to[at + i] = from[first + i] end
  end
  return to
end

-- Lua's own sort picks pivots by the clock, which would show in the order of ties.
local function merge_sort(list, less, first, last, spare)
  if first >= last then return end
  local middle = (first + last) // 2
  merge_sort(list, less, first, middle, spare)
  merge_sort(list, less, middle + 1, last, spare)
  for i = first, middle do spare[i] = list[i] end
  local left, right = first, middle + 1
  for i = first, last do
    if left > middle then return end
    if right <= last and less(list[right], spare[left]) then
      list[i], right = list[right], right + 1
    else
      list[i], left = spare[left], left + 1
    end
  end
end

local function is_less(left, right) return left < right end

local function sort(list, less)
  local len = #list
  if less then return merge_sort(list, less, 1, len, {}) end
  -- Only among integers does no tie show, and no comparison take long.
  for i = 1, len do
    if mathtype(list[i]) ~= "integer" then return merge_sort(list, is_less, 1, len, {}) end
  end
  if len > LONG then count_steps(len * log(len, 2) // 1) end
  sort_natively(list)
end
table.sort = sort

-- Lua's own order of strings changes from run to run.
function env.pairs(map)
  local groups = { number = {}, string = {}, other = {} }
  for key in next, map do
    local group = groups[type(key)] or groups.other
    group[#group + 1] = key
  end
  local keys, at = groups.number, 0
  sort(keys)
  sort(groups.string)
  table.move(groups.string, 1, #groups.string, #keys + 1, keys)
  table.move(groups.other, 1, #groups.other, #keys + 1, keys)
  return function()
    repeat at = at + 1 until keys[at] == nil or map[keys[at]] ~= nil
    return keys[at], map[keys[at]]
  end
end

return env
