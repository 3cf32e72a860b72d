-- Quickfix lists of events and of corrections.

local server = require("eventlens.server")

local M = {}

---@param title string
---@param items vim.quickfix.entry[]
local function show(title, items)
  vim.fn.setqflist({}, " ", { title = title, items = items })
  if #items == 0 then
    return vim.notify("eventlens: nothing was found")
  end
  vim.cmd("botright copen")
end

---Takes the words and options of `eventlens query`.
---@param words string[]
---@return table
local function parse(words)
  local query, free = { types = {}, roles = {}, paths = {}, limit = 1000 }, {}
  local options = {
    ["--type"] = function(value)
      table.insert(query.types, value)
    end,
    ["--role"] = function(value)
      local role, text = value:match("^([^=]*)=?(.*)$")
      table.insert(query.roles, { role = role, text = text })
    end,
    ["--path"] = function(value)
      table.insert(query.paths, value)
    end,
    ["--min-score"] = function(value)
      query.min_score = tonumber(value) or error("--min-score needs a number", 0)
    end,
    ["--since"] = function(value)
      query.since = value
    end,
    ["--until"] = function(value)
      query["until"] = value
    end,
    ["--limit"] = function(value)
      query.limit = tonumber(value) or error("--limit needs a number", 0)
    end,
  }
  local rest = vim.iter(words)
  for word in rest do
    local name, value = word:match("^(%-%-[^=]+)=?(.*)$")
    if word == "--undated" then
      query.undated = true
    elseif name then
      local option = options[name] or error("query has no option " .. name, 0)
      option(value ~= "" and value or rest:next() or error(name .. " needs a value", 0))
    else
      table.insert(free, word)
    end
  end
  query.words = table.concat(free, " ")
  return query
end

---@param words string[]
function M.query(words)
  server.request("query", parse(words), function(page)
    local items = vim.tbl_map(function(hit)
      local text = ("%s “%s”: %s"):format(hit.event.type, hit.event.trigger.text, hit.sentence)
      return { filename = hit.path, lnum = hit.line, col = hit.column, text = text }
    end, page.hits)
    local more = type(page.next) == "string" and (" (the first %d)"):format(#items) or ""
    if type(page.undated) == "number" and page.undated > 0 then
      vim.notify(("eventlens: undated events left out: %d; --undated lists them"):format(page.undated))
    end
    show("eventlens query " .. table.concat(words, " ") .. more, items)
  end)
end

function M.corrections()
  local client = vim.lsp.get_clients({ name = "eventlens", bufnr = 0 })[1]
  server.request("corrections", { path = client and client.root_dir or vim.fn.getcwd() }, function(result)
    local items = vim.tbl_map(function(it)
      local is_found = type(it.trigger) == "table"
      local gone = is_found and it.lost_arguments or { it.words }
      local note = #gone > 0 and (" (no longer in the text: %s)"):format(table.concat(gone, ", ")) or ""
      local text = ("%s %s “%s”%s: %s"):format(it.action, it.type, it.words, note, it.sentence)
      return { filename = it.path, lnum = is_found and it.line or 0, col = is_found and it.column or 0, text = text }
    end, result.corrections)
    show("eventlens corrections", items)
  end)
end

return M
