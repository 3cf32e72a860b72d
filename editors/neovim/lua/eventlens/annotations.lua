-- Draws the events and frames on and near the screen.

local M = {}

---@class eventlens.Mark
---@field text string
---@field range lsp.Range
---@field role? string

---@class eventlens.Event: eventlens.Mark
---@field id string
---@field label string
---@field arguments eventlens.Mark[]

---@class eventlens.Frame: eventlens.Mark
---@field label string

---@class eventlens.Annotations
---@field uri string
---@field version integer
---@field events eventlens.Event[]
---@field frames eventlens.Frame[]
---@field total integer
---@field complete boolean
---@field error? string

local namespace = vim.api.nvim_create_namespace("eventlens")

---@type table<integer, eventlens.Annotations>
local newest = {}
local is_shown = true

local HIGHLIGHTS = {
  Trigger = "DiagnosticWarn",
  Argument = "DiagnosticInfo",
  Place = "DiagnosticOk",
  Time = "DiagnosticHint",
}

local function define_highlights()
  for name, group in pairs(HIGHLIGHTS) do
    local colour = vim.api.nvim_get_hl(0, { name = group, link = false })
    vim.api.nvim_set_hl(0, "Eventlens" .. name, {
      default = true,
      fg = colour.fg,
      ctermfg = colour.ctermfg,
      underline = true,
      bold = name == "Trigger",
    })
  end
  vim.api.nvim_set_hl(0, "EventlensLabel", { default = true, link = "Comment" })
  vim.api.nvim_set_hl(0, "EventlensFrame", { default = true, link = "LspCodeLens" })
end

define_highlights()
vim.api.nvim_create_autocmd("ColorScheme", { group = "eventlens", callback = define_highlights })

---@param buffer integer
---@param range lsp.Range In bytes, which Neovim asks for first.
---@param group string
---@param labels string[]
local function mark(buffer, range, group, labels)
  local first, last = range.start, range["end"]
  vim.api.nvim_buf_set_extmark(buffer, namespace, first.line, first.character, {
    end_row = last.line,
    end_col = last.character,
    hl_group = group,
    priority = vim.hl.priorities.semantic_tokens + (group == "EventlensTrigger" and 1 or 0),
    strict = false,
  })
  vim.api.nvim_buf_set_extmark(buffer, namespace, last.line, last.character, {
    virt_text = { { ("‹%s›"):format(table.concat(labels, ", ")), "EventlensLabel" } },
    virt_text_pos = "inline",
    right_gravity = false,
    strict = false,
  })
end

---@param buffer integer
---@return eventlens.Annotations? annotations Only if they are for the text as it is now.
function M.of(buffer)
  local annotations = newest[buffer]
  return annotations and annotations.version == vim.lsp.util.buf_versions[buffer] and annotations or nil
end

---@param buffer integer
local function draw(buffer)
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  local annotations = is_shown and M.of(buffer)
  ---@type table<string, { range: lsp.Range, roles: string[] }>
  local arguments = {}
  for _, event in ipairs(annotations and annotations.events or {}) do
    mark(buffer, event.range, "EventlensTrigger", { event.label })
    for _, argument in ipairs(event.arguments) do
      local first, last = argument.range.start, argument.range["end"]
      local key = table.concat({ first.line, first.character, last.line, last.character }, ":")
      arguments[key] = arguments[key] or { range = argument.range, roles = {} }
      if not vim.list_contains(arguments[key].roles, argument.role) then
        table.insert(arguments[key].roles, argument.role)
      end
    end
  end
  for _, frame in ipairs(annotations and annotations.frames or {}) do
    local line = frame.range.start.line
    vim.api.nvim_buf_set_extmark(buffer, namespace, line, 0, {
      virt_lines = { { { "frame: " .. frame.label, "EventlensFrame" } } },
      -- Neovim does not scroll to a line above the first.
      virt_lines_above = line > 0,
    })
  end
  for _, argument in pairs(arguments) do
    local group = ({ place = "EventlensPlace", time = "EventlensTime" })[argument.roles[1]:lower()]
    mark(buffer, argument.range, group or "EventlensArgument", argument.roles)
  end
end

---@param annotations eventlens.Annotations
---@param client_id integer
function M.receive(annotations, client_id)
  -- Every buffer with no name has this one address.
  local buffer = annotations.uri == "file://" and vim.api.nvim_get_current_buf() or vim.uri_to_bufnr(annotations.uri)
  if not vim.lsp.buf_is_attached(buffer, client_id) or annotations.version ~= vim.lsp.util.buf_versions[buffer] then
    return
  end
  annotations.error = type(annotations.error) == "string" and annotations.error or nil
  if annotations.error and annotations.error ~= (newest[buffer] or {}).error then
    vim.notify("eventlens: " .. annotations.error:match("[^\n]*"), vim.log.levels.WARN)
  end
  newest[buffer] = annotations
  vim.b[buffer].eventlens_events = annotations.total
  draw(buffer)
end

function M.toggle()
  is_shown = not is_shown
  vim.iter(vim.tbl_keys(newest)):each(draw)
end

---@param client vim.lsp.Client
---@param buffer integer
local function tell_screen(client, buffer)
  local ranges = vim.tbl_map(function(window)
    local first, last = vim.fn.line("w0", window), vim.fn.line("w$", window)
    return { start = { line = first - 1, character = 0 }, ["end"] = { line = last, character = 0 } }
  end, vim.fn.win_findbuf(buffer))
  if #ranges > 0 and not vim.deep_equal(ranges, vim.b[buffer].eventlens_screen) then
    vim.b[buffer].eventlens_screen = ranges
    client:notify("eventlens/visibleRanges", { uri = vim.uri_from_bufnr(buffer), ranges = ranges })
  end
end

---@param client vim.lsp.Client
---@param buffer integer
function M.attach(client, buffer)
  local group = vim.api.nvim_create_augroup("eventlens." .. buffer, {})
  vim.api.nvim_create_autocmd({ "WinScrolled", "BufWinEnter" }, {
    group = group,
    buffer = buffer,
    callback = function()
      tell_screen(client, buffer)
    end,
  })
  vim.api.nvim_create_autocmd("LspDetach", {
    group = group,
    buffer = buffer,
    callback = function(event)
      if event.data.client_id == client.id then
        newest[buffer] = nil
        draw(buffer)
        vim.api.nvim_del_augroup_by_id(group)
      end
    end,
  })
  vim.b[buffer].eventlens_screen = nil
  tell_screen(client, buffer)
end

return M
