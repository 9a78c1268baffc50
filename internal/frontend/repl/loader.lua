-- The standard loaders, on top of the loadstring and loadfile of loader.go.
local loadstring, loadfile = loadstring, loadfile

function load(source, chunk_name, _, environment)
  if type(source) == "function" then
    local pieces = {}
    for piece in source do
      if piece == "" then break end
      pieces[#pieces + 1] = piece
    end
    source = table.concat(pieces)
  end
  local chunk, message = loadstring(source, chunk_name)
  if not chunk then return nil, message end
  return environment and setfenv(chunk, environment) or chunk
end

function dofile(path) return assert(loadfile(path))() end

package.loaders[2] = function(name)
  local searched = {}
  for template in package.path:gmatch("[^;]+") do
    local path = template:gsub("%?", (name:gsub("%.", "/")))
    local file = io.open(path)
    if file then
      file:close()
      return assert(loadfile(path))
    end
    searched[#searched + 1] = "no file '" .. path .. "'"
  end
  return table.concat(searched, "\n\t")
end
