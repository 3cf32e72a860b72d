-- Uses the plugin as a person would. tests/lsp/editors.rs gives it a folder and a daemon.

vim.opt.runtimepath:prepend(vim.env.REPOSITORY .. "/editors/neovim")
vim.cmd("runtime plugin/eventlens.lua")
vim.cmd("filetype on")

local said = {}
vim.notify = function(message)
  table.insert(said, message)
end

local function marks()
  local found = {}
  for _, mark in ipairs(vim.api.nvim_buf_get_extmarks(0, vim.api.nvim_create_namespace("eventlens"), 0, -1, { details = true })) do
    local _, row, column, details = unpack(mark)
    local text = details.end_col and vim.api.nvim_buf_get_text(0, row, column, details.end_row, details.end_col, {})[1]
    local label = details.virt_text or (details.virt_lines or {})[1]
    table.insert(found, text and details.hl_group .. ":" .. text or label[1][1])
  end
  return table.concat(found, " ")
end

local function wait(what, condition)
  assert(vim.wait(300000, condition, 20), ("%s\nmarks: %s\nsaid: %s"):format(what, marks(), vim.inspect(said)))
end

local function wait_for_mark(text, is_wanted)
  wait(text, function()
    return (marks():find(text, 1, true) ~= nil) == (is_wanted ~= false)
  end)
end

local function run_and_hear(command, text)
  said = {}
  vim.cmd(command)
  wait(command, function()
    return #said > 0
  end)
  assert(said[1]:find(text), said[1])
end

local function choose(prefix)
  vim.ui.select = function(items, options, on_choice)
    on_choice(vim.iter(items):find(function(item)
      return vim.startswith(options.format_item(item), prefix)
    end))
  end
end

local function go_to(word)
  assert(vim.fn.search(word, "cw") > 0, word)
end

-- A command works before any document is open.
run_and_hear("Eventlens watch", "watching")

vim.cmd.edit("a.txt")
wait_for_mark("EventlensTrigger:killed")
wait_for_mark("‹life.die›")
wait_for_mark("frame: terrorist_attack")
assert(#vim.diagnostic.get() == 0, "events are not problems")

vim.api.nvim_buf_set_lines(0, 0, 0, true, { "Mr Zorblat भू.", "" })
go_to("Zorblat")
choose("killer of “killed”")
vim.cmd("normal! viw\27")
vim.cmd("'<,'>Eventlens role")
wait_for_mark("EventlensArgument:Zorblat ‹killer")

go_to("killed")
choose("life.injure")
vim.cmd("Eventlens type")
wait_for_mark("‹life.injure ✓›")
vim.keymap.set("n", "\\r", "<Plug>(eventlens-reject)")
vim.cmd("normal \\r")
wait_for_mark("EventlensTrigger:killed", false)
vim.cmd("Eventlens undo")
wait_for_mark("‹life.injure ✓›")

vim.cmd("Eventlens toggle")
assert(marks() == "", marks())
vim.cmd("Eventlens toggle")
run_and_hear("Eventlens ask Who was killed?", "^[“T]")
run_and_hear("Eventlens export ../events.csv", "wrote")
assert(table.concat(vim.fn.readfile("../events.csv")):find("life.injure"), "the export has the correction")
run_and_hear("Eventlens export ../events.csv", "exists")
run_and_hear("Eventlens query --since yesterday", "such as 2018")
run_and_hear("Eventlens query --typo", "no option")
vim.cmd.write()

local function list(command)
  wait(command, function()
    vim.fn.setqflist({}, "f")
    vim.cmd(command)
    return vim.wait(2000, function()
      return #vim.fn.getqflist() > 0
    end, 20)
  end)
  vim.cmd.cfirst()
  return vim.fn.expand("%:t") .. " " .. vim.fn.getline("."):sub(vim.fn.col(".")):match("%a+")
end
assert(list("Eventlens corrections") == "a.txt killed", "the place of a correction")
assert(list("Eventlens query farmers --type die") == "b.txt killed", "the place of a result")

vim.cmd("checkhealth eventlens")
wait("health", function()
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true)):find("is running as process.*files: 2") ~= nil
end)
