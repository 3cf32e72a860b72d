-- :Eventlens

local annotations = require("eventlens.annotations")
local quickfix = require("eventlens.quickfix")
local server = require("eventlens.server")

local M = {}

local FORMATS = { csv = "csv", html = "html", htm = "html", jsonl = "jsonl", [""] = "brat" }

---@param words string[]
---@return string path The working folder if there are no words.
local function path_of(words)
  return vim.fs.abspath(vim.fs.normalize(#words > 0 and table.concat(words, " ") or vim.fn.getcwd()))
end

---@return eventlens.Event
local function event_at_cursor()
  local row, column = unpack(vim.api.nvim_win_get_cursor(0))
  ---@param mark eventlens.Mark
  local function is_here(mark)
    local first, last = mark.range.start, mark.range["end"]
    return (first.line < row - 1 or first.line == row - 1 and first.character <= column)
      and (last.line > row - 1 or last.line == row - 1 and last.character > column)
  end
  local events = (annotations.of(vim.api.nvim_get_current_buf()) or {}).events or {}
  local function has_argument_here(event)
    return vim.iter(event.arguments):any(is_here)
  end
  return vim.iter(events):find(is_here)
    or vim.iter(events):find(has_argument_here)
    or error("put the cursor on an event first", 0)
end

---@param name string The last part of a code action's kind.
---@param has_range? boolean Whether the last visual selection is meant.
function M.correct(name, has_range)
  local first, last = vim.api.nvim_buf_get_mark(0, "<"), vim.api.nvim_buf_get_mark(0, ">")
  vim.lsp.buf.code_action({
    context = { only = { "quickfix.eventlens." .. name }, diagnostics = {} },
    range = has_range and { start = first, ["end"] = last } or nil,
    apply = true,
  })
end

---@param list { title: string, items: { description: string, command: lsp.Command }[] }
---@param context { client_id: integer, bufnr: integer }
function M.pick(list, context)
  vim.ui.select(list.items, {
    prompt = list.title,
    format_item = function(item)
      return ("%s: %s"):format(item.command.title, item.description)
    end,
  }, function(item)
    local client = vim.lsp.get_client_by_id(context.client_id)
    if item and client then
      client:exec_cmd(item.command, { bufnr = context.bufnr })
    end
  end)
end

---@type table<string, fun(words: string[], options: vim.api.keyset.create_user_command.command_args)>
local COMMANDS = { query = quickfix.query, corrections = quickfix.corrections, toggle = annotations.toggle }

for _, name in ipairs({ "accept", "reject", "type", "trigger", "role", "remove", "undo" }) do
  COMMANDS[name] = function(_, options)
    M.correct(name, options.range > 0)
  end
end

function COMMANDS.watch(words)
  server.request("watch", { path = path_of(words) }, function(folder)
    vim.notify("eventlens: watching " .. folder.path)
  end)
end

function COMMANDS.unwatch(words)
  server.request("unwatch", { path = path_of(words) }, function()
    vim.notify("eventlens: no longer watching " .. path_of(words))
  end)
end

function COMMANDS.ask(words)
  local question = #words > 0 and table.concat(words, " ") or error("ask needs a question", 0)
  local params = { question = question, path = vim.uri_from_bufnr(0), event = event_at_cursor().id }
  server.request("ask", params, function(result)
    local answers = vim.tbl_map(function(answer)
      return ("“%s” (%.2f)"):format(answer.text, answer.score)
    end, result.answers)
    vim.notify(#answers > 0 and table.concat(answers, ", ") or "The text does not say.")
  end)
end

function COMMANDS.export(words, options)
  local output = #words > 0 and path_of(words) or error("export needs a file to write", 0)
  local format = FORMATS[vim.fn.fnamemodify(output, ":e"):lower()]
    or error("export writes .csv, .html or .jsonl, or brat into a folder", 0)
  if vim.uv.fs_stat(output) and not options.bang then
    error(output .. " exists; :Eventlens! export replaces it", 0)
  end
  server.request("export", { format = format, path = vim.uri_from_bufnr(0), output = output }, function()
    vim.notify("eventlens: wrote " .. output)
  end)
end

---@param options vim.api.keyset.create_user_command.command_args
function M.run(options)
  local command = COMMANDS[options.fargs[1]]
  if not command then
    return server.complain(("there is no command %q; see :help :Eventlens"):format(options.fargs[1]))
  end
  local succeeded, failure = pcall(command, vim.list_slice(options.fargs, 2), options)
  if not succeeded then
    server.complain(tostring(failure))
  end
end

---@param lead string
---@param line string
---@return string[]
function M.complete(lead, line)
  local command = line:match("^%S+%s+(%S+)%s")
  if command then
    local kind = ({ watch = "dir", unwatch = "dir", export = "file" })[command]
    return kind and vim.fn.getcompletion(lead, kind) or {}
  end
  local names = vim.tbl_filter(function(name)
    return vim.startswith(name, lead)
  end, vim.tbl_keys(COMMANDS))
  table.sort(names)
  return names
end

return M
