vim.bo.commentstring = "# %s"
vim.bo.expandtab = true
vim.bo.shiftwidth = 2

local command = vim.g.puzzle_command or "puzzle"
if vim.fn.executable(command) == 0 then
  return
end

local server = { name = "puzzle", cmd = { command, "lsp" } }
if vim.lsp.start then
  vim.lsp.start(server)
else -- Neovim 0.7
  vim.g.puzzle_client = vim.g.puzzle_client or vim.lsp.start_client(server)
  vim.lsp.buf_attach_client(0, vim.g.puzzle_client)
end
