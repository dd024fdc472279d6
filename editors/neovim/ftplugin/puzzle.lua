vim.bo.commentstring = "# %s"
vim.bo.expandtab = true
vim.bo.shiftwidth = 2

local command = vim.g.puzzle_command or "puzzle"
if vim.fn.executable(command) == 1 then
  vim.lsp.start({ name = "puzzle", cmd = { command, "lsp" }, root_dir = vim.fn.expand("%:p:h") })
end
