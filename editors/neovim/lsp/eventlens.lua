---@type vim.lsp.Config
return {
  cmd = { "eventlens", "lsp" },
  filetypes = { "text", "markdown" },
  root_markers = { { "eventlens-corrections.toml", "eventlens.toml" }, ".git" },
  capabilities = { experimental = { eventlens = { annotations = true, pick = true } } },
  handlers = {
    ["eventlens/annotations"] = function(_, annotations, context)
      require("eventlens.annotations").receive(annotations, context.client_id)
    end,
    ["eventlens/disconnected"] = function() end,
  },
  commands = {
    ["eventlens.pick"] = function(command, context)
      require("eventlens.commands").pick(command.arguments[1], context)
    end,
  },
}
