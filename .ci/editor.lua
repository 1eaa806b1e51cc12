-- Edits the folder that `prowess new` makes, through Neovim's own client. `.ci/editor` runs it.

local WAIT_MS = 30000

local function wait(what, is_done)
  assert(vim.wait(WAIT_MS, is_done, 10), "timed out waiting for " .. what)
end

local function expect(what, found, wanted)
  assert(vim.deep_equal(found, wanted), what .. ": " .. vim.inspect(found))
  io.stdout:write("ok: " .. what .. "\n")
end

local function read(path)
  local file = assert(io.open(path, "rb"))
  local text = file:read("*a")
  file:close()
  return text
end

local function clients()
  return vim.tbl_values(vim.lsp.get_clients and vim.lsp.get_clients({ bufnr = 0 }) or vim.lsp.buf_get_clients(0))
end

-- Puts the cursor on the start of `text`.
local function go_to(text)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search("\\C\\V" .. text, "c") > 0, text)
end

local function ask(method)
  local params = vim.lsp.util.make_position_params(0, "utf-16")
  params.context = { includeDeclaration = true }
  local _, answer = next(assert(vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, WAIT_MS)))
  return assert(answer.result, vim.inspect(answer))
end

local function open_with_server(path)
  if vim.lsp.enable then
    assert(loadstring(read(vim.env.MANUAL):match("```lua\n(.-)```")))()
    vim.cmd("edit " .. path)
  else
    -- The manual's set-up needs Neovim 0.11.
    vim.cmd("edit " .. path)
    vim.lsp.buf_attach_client(0, vim.lsp.start_client({ cmd = { "prowess", "lsp" }, root_dir = vim.fn.getcwd() }))
  end
  wait("the server", function() return clients()[1] and clients()[1].initialized end)
end

local function main()
  -- As a Windows editor saves it.
  local attributes = "\239\187\191" .. read("attributes.toml"):gsub("\n", "\r\n")
  local file = assert(io.open("attributes.toml", "wb"))
  file:write(attributes)
  file:close()
  local firebolt = read("firebolt.toml")
  open_with_server("firebolt.toml")

  local start = 'description = "🔥 é {2 * '
  vim.fn.append("$", { "params = { heat = [5, 8, 13] }", start .. 'Pow}"' })
  wait("a diagnostic", function() return #vim.diagnostic.get(0) > 0 end)
  local found = vim.diagnostic.get(0)[1]
  expect("a mistake in an unsaved buffer", { found.lnum + 1, found.message },
    { vim.fn.line("$"), "unknown attribute `Pow`\nhelp: did you mean `Power`?" })

  go_to('}"')
  local items = vim.tbl_filter(function(item) return item.label == "Power" end, ask("completion"))
  vim.lsp.util.apply_text_edits({ items[1].textEdit }, vim.api.nvim_get_current_buf(), "utf-16")
  expect("completion in a formula", vim.fn.getline("$"), start .. 'Power}"')
  wait("the diagnostic to go", function() return #vim.diagnostic.get(0) == 0 end)

  go_to("Firebolt]")
  expect("hover by rank", ask("hover").contents.value:match("| heat [^\n]*"), "| heat | 5 | 8 | 13 |")

  go_to("Power}")
  local places = vim.tbl_map(function(item) return vim.fn.fnamemodify(item.filename, ":t") .. " " .. item.text:sub(item.col, item.col + 4) end,
    vim.lsp.util.locations_to_items(ask("references"), "utf-16"))
  expect("references", places, { "attributes.toml Power", "firebolt.toml Power", "firebolt.toml Power" })

  vim.lsp.buf.definition()
  wait("the jump", function() return vim.fn.expand("%:t") == "attributes.toml" end)
  expect("go to definition", vim.fn.getline("."), "Power = 10")

  vim.cmd("buffer firebolt.toml")
  go_to("Power}")
  vim.lsp.buf.rename("Might")
  wait("the rename", function() return vim.fn.getline("$"):find("Might") ~= nil end)
  vim.cmd("silent wall")
  expect("rename in the buffer", read("firebolt.toml"),
    firebolt:gsub("Power", "Might") .. "params = { heat = [5, 8, 13] }\n" .. start .. 'Might}"\n')
  expect("rename with a redirect, CRLF and a byte order mark", read("attributes.toml"),
    attributes:gsub("Power", "Might") .. '\r\n[redirects.attributes]\r\nPower = "Might"\r\n')
end

local is_ok, problem = xpcall(main, debug.traceback)
io.stderr:write(is_ok and "" or problem .. "\n")
vim.cmd(is_ok and "qall!" or "cquit")
