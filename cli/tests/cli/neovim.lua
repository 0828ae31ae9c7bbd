-- Drives Neovim's own client. Any failed assertion leaves it to the `cquit` that follows.
vim.o.hidden = true
vim.lsp.buf_attach_client(0, vim.lsp.start_client({ cmd = { vim.env.NAGA_TS, "lsp" } }))
local function await(what, condition)
  assert(vim.wait(20000, condition), what)
end

await("the mistake is flagged", function() return #vim.diagnostic.get(0) == 1 end)
assert(vim.diagnostic.get(0)[1].lnum == 2)

vim.ui.select = function(actions, _, choose) choose(actions[1], 1) end
vim.api.nvim_win_set_cursor(0, { 3, 10 })
vim.lsp.buf.code_action()
await("the fix mends it", function() return #vim.diagnostic.get(0) == 0 end)
assert(vim.fn.getline(3) == "  return mix(0, light.power, 0.5);")

vim.fn.append(2, "  light.")
local asked = { textDocument = { uri = vim.uri_from_bufnr(0) }, position = { line = 2, character = 8 } }
local _, answer = next(vim.lsp.buf_request_sync(0, "textDocument/completion", asked, 20000))
assert(answer.result[1].label == "power" and answer.result[2].label == "color")

vim.cmd("3delete")
vim.api.nvim_win_set_cursor(0, { 3, 23 })
vim.lsp.buf.definition()
await("the jump lands in the import", function() return vim.fn.expand("%:t") == "light.shade.ts" end)
assert(vim.fn.line(".") == 2 and vim.fn.expand("<cword>") == "power")

vim.cmd("buffer main.shade.ts")
vim.api.nvim_win_set_cursor(0, { 3, 23 })
vim.lsp.buf.rename("watts")
await("the rename edits this file", function() return vim.fn.getline(3):find("light.watts") end)
assert(vim.fn.getbufline("light.shade.ts", 2)[1] == "export interface Light { watts: f32; color: vec3 }")
vim.cmd("qall!")
