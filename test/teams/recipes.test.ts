// The recipes of docs/teams.md, as they stand on the page, in the real tools.
import { execa } from "execa";
import { chmodSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, it } from "vitest";
import { CLI, PLAIN_ENGLISH } from "../cli/warpwise";
import { findOnPath } from "../on-path";
import { createProject, FULLWIDTH, LEAKS, type Files } from "../workspace/project";
import { inGate, WIDER_BLOCK } from "./repository";

function recipe(heading: string) {
  const page = readFileSync("docs/teams.md", "utf8");
  return /```\w+\r?\n([^]*?)```/.exec(page.slice(page.indexOf(`# ${heading}`)))![1];
}

/** A project in which `warpwise` is on PATH, and whose tools keep what they store to themselves. */
function withWarpwise(files: Files, project = createProject()) {
  project.write({ ...files, ".bin/warpwise": `#!/bin/sh\nexec '${process.execPath}' '${CLI}' "$@"\n` });
  chmodSync(project.at(".bin/warpwise"), 0o755);
  const homes = ["XDG_CACHE_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME"].map((name) => [name, project.at(".home")]);
  const PATH = `${project.at(".bin")}${path.delimiter}${process.env.PATH}`;
  const env = { ...PLAIN_ENGLISH, ...Object.fromEntries(homes), PATH, GITHUB_BASE_REF: "main" };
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

const stepOf = (heading: string) => /(?:run:|-) (warpwise check .*)/.exec(recipe(heading))![1];

it("stops a commit whose header breaks a kernel through pre-commit, and lets a clean one by", async ({ skip }) => {
  skip(!findPosix("pre-commit") || !findOnPath("git"), "needs pre-commit and git on a POSIX system");
  const gate = inGate({ ".pre-commit-config.yaml": recipe("pre-commit") });
  const { run } = withWarpwise({ "include/params.h": "#define BLOCK 128\n", "src/main.cpp": "int main() {}\n" }, gate);
  gate.git("add", "--all");
  expect(await run`pre-commit run`).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("Passed") });
  gate.write({ ...WIDER_BLOCK, "a.CU": LEAKS });
  gate.git("add", "--all");
  const stdout = expect.stringMatching(/a\.CU:3:.*memory-leak[^]*scale\.cu:5:.*out-of-bounds/);
  expect(await run`pre-commit run`).toMatchObject({ exitCode: 1, stdout });
});

it("fails a pull request for what it broke, and for nothing else", async ({ skip }) => {
  skip(!findPosix("git"), "needs git on a POSIX system");
  const gate = inGate();
  const { run } = withWarpwise({}, gate);
  gate.git("update-ref", "refs/remotes/origin/main", "HEAD");
  expect((await run`sh -ec ${stepOf("GitHub pull requests")}`).exitCode).toBe(0);
  gate.write(WIDER_BLOCK);
  gate.commit();
  const { exitCode, stdout } = await run`sh -ec ${stepOf("GitHub pull requests")}`;
  expect([exitCode, ...new Set(stdout.match(/file=[^,]+/g))]).toEqual([1, "file=src/scale.cu"]);
});

it("leaves GitLab a report when the job fails", async ({ skip }) => {
  skip(!findPosix("sh"), "needs a POSIX system");
  const { run, at } = withWarpwise({ "a.cu": LEAKS });
  expect((await run`sh -ec ${stepOf("GitLab")}`).exitCode).toBe(1);
  const report = at(/codequality: (.*)/.exec(recipe("GitLab"))![1]);
  expect(JSON.parse(readFileSync(report, "utf8"))).toMatchObject([{ check_name: "memory-leak" }]);
});

it("lets the code scanning step pass with findings, and fail on a refused file", async ({ skip }) => {
  skip(!findPosix("sh"), "needs a POSIX system");
  const step = stepOf("GitHub code scanning");
  const { run, at, write } = withWarpwise({ "a.cu": LEAKS });
  expect((await run`sh -ec ${step}`).exitCode).toBe(0);
  expect(JSON.parse(readFileSync(at("warpwise.sarif"), "utf8")).runs[0].results).toMatchObject([
    { ruleId: "memory-leak" },
  ]);
  write({ "binary.cu": new Uint8Array(100) });
  expect((await run`sh -ec ${step}`).exitCode).toBe(1);
});

it("has workflows that actionlint accepts: those recipes, and our own", async ({ skip }) => {
  skip(!findOnPath("actionlint"), "no actionlint on PATH");
  const { at } = createProject({
    "scanning.yml": recipe("GitHub code scanning"),
    "pulls.yml": recipe("GitHub pull requests"),
  });
  const workflows = [
    at("pulls.yml"),
    at("scanning.yml"),
    ".github/workflows/test.yml",
    ".github/workflows/release.yml",
  ];
  expect(await execa("actionlint", workflows, { reject: false })).toMatchObject({ stdout: "", exitCode: 0 });
});
