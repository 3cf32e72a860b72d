if vim.g.loaded_eventlens then
  return
end
vim.g.loaded_eventlens = true

if vim.fn.has("nvim-0.11.3") == 0 then
  vim.notify("eventlens needs Neovim 0.11.3 or later", vim.log.levels.ERROR)
  return
end

vim.lsp.enable("eventlens")

vim.api.nvim_create_autocmd("LspAttach", {
  group = vim.api.nvim_create_augroup("eventlens", {}),
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if client and client.name == "eventlens" then
      require("eventlens.annotations").attach(client, event.buf)
    end
  end,
})

vim.api.nvim_create_user_command("Eventlens", function(options)
  require("eventlens.commands").run(options)
end, {
  nargs = "+",
  range = true,
  bang = true,
  desc = "Search, question, correct and export events",
  complete = function(lead, line)
    return require("eventlens.commands").complete(lead, line)
  end,
})

for _, name in ipairs({ "accept", "reject", "type", "trigger", "role", "remove", "undo" }) do
  vim.keymap.set({ "n", "x" }, ("<Plug>(eventlens-%s)"):format(name), function()
    require("eventlens.commands").correct(name)
  end)
end
