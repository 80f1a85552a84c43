// The recipes of docs/teams.md, as they stand on the page, in the real tools.
import { execa } from "execa";
import { chmodSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, it } from "vitest";
import { CLI, PLAIN_ENGLISH } from "../cli/warpwise";
import { findOnPath } from "../on-path";
import { createProject, FITS, FULLWIDTH, LEAKS, type Files } from "../workspace/project";

function recipe(heading: string) {
  const page = readFileSync("docs/teams.md", "utf8");
  return /```\w+\r?\n([^]*?)```/.exec(page.slice(page.indexOf(`# ${heading}`)))![1];
}

/** A project in which `warpwise` is on PATH, and whose tools keep what they store to themselves. */
function withWarpwise(files: Files) {
  const project = createProject({ ...files, ".bin/warpwise": `#!/bin/sh\nexec '${process.execPath}' '${CLI}' "$@"\n` });
  chmodSync(project.at(".bin/warpwise"), 0o755);
  const homes = ["XDG_CACHE_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME"].map((name) => [name, project.at(".home")]);
  const PATH = `${project.at(".bin")}${path.delimiter}${process.env.PATH}`;
  const env = { ...PLAIN_ENGLISH, ...Object.fromEntries(homes), PATH };
  return { ...project, run: execa({ cwd: project.root, env, stdin: "ignore", reject: false, all: true }) };
}

const findPosix = (program: string) => process.platform !== "win32" && findOnPath(program);

const NEOVIM_SESSION = `
local function wait_for(count)
  assert(vim.wait(60000, function() return #vim.diagnostic.get(0) == count end), "the diagnostics did not come")
end
vim.cmd.edit("a.cu")
wait_for(1)
local found = vim.diagnostic.get(0)[1]
io.write(found.code, " ", found.lnum + 1, ":", found.col + 1)
vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
wait_for(0)
vim.cmd.write()
`;

it("shows a finding in Neovim, at its byte, and mends it", async ({ skip }) => {
  skip(!findPosix("nvim"), "needs Neovim 0.11 on a POSIX system");
  const source = FULLWIDTH.replace("return", "/* 一😀 */ return");
  const { run, at } = withWarpwise({ "a.cu": source, "init.lua": recipe("Neovim"), "session.lua": NEOVIM_SESSION });
  const { stdout, all, exitCode } = await run`nvim --headless -n -i NONE -u init.lua -l session.lua`;
  expect(exitCode, all).toBe(0);
  expect(stdout).toBe(`fullwidth-character 2:${Buffer.from(source.split("\n")[1]).indexOf("；") + 1}`);
  expect(readFileSync(at("a.cu"), "utf8")).toBe(source.replace("；", ";"));
});

it("stops a commit with a finding through pre-commit, and lets a clean one by", async ({ skip }) => {
  skip(!findPosix("pre-commit") || !findOnPath("git"), "needs pre-commit and git on a POSIX system");
  const { run } = withWarpwise({ ".pre-commit-config.yaml": recipe("pre-commit"), "a.CU": LEAKS, "b.cu": FITS });
  await run`git init --quiet`;
  await run`git add .pre-commit-config.yaml b.cu`;
  expect(await run`pre-commit run`).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("Passed") });
  await run`git add a.CU`;
  expect(await run`pre-commit run`).toMatchObject({ exitCode: 1, stdout: expect.stringContaining("memory-leak") });
});

it("lets the code scanning step pass with findings, and fail on a refused file", async ({ skip }) => {
  skip(!findPosix("sh"), "needs a POSIX system");
  const step = /run: (warpwise check .*)/.exec(recipe("GitHub code scanning"))![1];
  const { run, at, write } = withWarpwise({ "a.cu": LEAKS });
  expect((await run`sh -ec ${step}`).exitCode).toBe(0);
  expect(JSON.parse(readFileSync(at("warpwise.sarif"), "utf8")).runs[0].results).toMatchObject([
    { ruleId: "memory-leak" },
  ]);
  write({ "binary.cu": new Uint8Array(100) });
  expect((await run`sh -ec ${step}`).exitCode).toBe(1);
});

it("has workflows that actionlint accepts: that recipe, and our own", async ({ skip }) => {
  skip(!findOnPath("actionlint"), "no actionlint on PATH");
  const { at } = createProject({ "scanning.yml": recipe("GitHub code scanning") });
  const workflows = [at("scanning.yml"), ".github/workflows/test.yml", ".github/workflows/release.yml"];
  expect(await execa("actionlint", workflows, { reject: false })).toMatchObject({ stdout: "", exitCode: 0 });
});
