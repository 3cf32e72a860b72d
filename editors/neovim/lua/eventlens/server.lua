-- Requests to the daemon's API, over the language server's connection.

local M = {}

---@param message string
function M.complain(message)
  vim.notify("eventlens: " .. message, vim.log.levels.ERROR)
end

---The current buffer's client, or any, or a new one.
---@return vim.lsp.Client?
function M.client()
  local client = vim.lsp.get_clients({ name = "eventlens", bufnr = 0 })[1]
    or vim.lsp.get_clients({ name = "eventlens" })[1]
  if client then
    return client
  end
  client = vim.lsp.get_client_by_id(vim.lsp.start(vim.lsp.config.eventlens, { attach = false, silent = true }) or -1)
  local function is_ready()
    return client.initialized == true
  end
  return client and vim.wait(10000, is_ready, 10) and client or nil
end

---@param method string Without "eventlens/".
---@param params table
---@param on_result fun(result: table)
function M.request(method, params, on_result)
  local client = M.client()
  if not client then
    return M.complain("the language server does not start; see :checkhealth eventlens")
  end
  client:request("eventlens/" .. method, next(params) and params or vim.empty_dict(), function(failure, result)
    if failure then
      M.complain(failure.message)
    else
      on_result(result)
    end
  end)
end

return M
