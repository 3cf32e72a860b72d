-- :checkhealth eventlens

local M = {}

---@param status table The result of `eventlens/status`.
local function report(status)
  vim.health.ok(("eventlens %s is running as process %d"):format(status.version, status.pid))
  vim.health.info("model: " .. status.model)
  for _, folder in ipairs(status.folders) do
    local line = ("%s: %s, files: %d, events: %d"):format(folder.path, folder.state, folder.files, folder.events)
    if type(folder.problem) == "string" then
      vim.health.warn(line, folder.problem)
    else
      vim.health.ok(line)
    end
  end
  if #status.folders == 0 then
    vim.health.info("No folder is watched. :Eventlens watch makes one searchable.")
  end
  if #status.failed > 0 then
    vim.health.warn(("files that failed: %d"):format(#status.failed), "`eventlens status` says why.")
  end
  for _, problem in ipairs(status.problems) do
    vim.health.error(problem)
  end
end

function M.check()
  vim.health.start("eventlens")
  local program = vim.lsp.config.eventlens.cmd[1]
  if vim.fn.executable(program) == 0 then
    local advice = 'Put it on PATH, or call vim.lsp.config("eventlens", { cmd = { PATH, "lsp" } }).'
    return vim.health.error(("cannot find the program %q"):format(program), advice)
  end
  vim.health.ok("program: " .. vim.fn.exepath(program))
  local client = require("eventlens.server").client()
  local response = client and client:request_sync("eventlens/status", vim.empty_dict(), 30000)
  if response and response.result then
    report(response.result)
  else
    local cause = response and response.err.message or "the language server does not answer"
    vim.health.error(cause, "See " .. vim.lsp.log.get_filename())
  end
end

return M
