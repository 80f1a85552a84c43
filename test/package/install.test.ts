// The command line as users get it: installed far from the checkout, with nothing of it in reach.
import { execa } from "execa";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, beforeEach, describe, expect, it } from "vitest";
import { findOnPath } from "../on-path";

const root = mkdtempSync(path.join(os.tmpdir(), "warpwise-install-"));
afterAll(() => rmSync(root, { recursive: true, force: true, maxRetries: 10 }));

/** The sources as a fresh clone has them. Packing builds, and must not build in the checkout under other tests. */
function copySources(name: string) {
  const copy = path.join(root, name);
  const isLeftOut = (entry: string) =>
    /^(node_modules|dist|test|\..*)$/.test(entry) && !/^\.(npm|gitignore)/.test(entry);
  for (const entry of readdirSync("."))
    if (!isLeftOut(entry)) cpSync(entry, path.join(copy, entry), { recursive: true });
  return copy;
}

async function packed() {
  const cwd = copySources("to-pack");
  symlinkSync(path.resolve("node_modules"), path.join(cwd, "node_modules"), "junction");
  await execa("npm", ["pack"], { cwd });
  return path.join(
    cwd,
    readdirSync(cwd).find((name) => name.endsWith(".tgz"))!,
  );
}

async function gitUrl() {
  const git = execa({ cwd: copySources("repository") });
  await git`git init --quiet`;
  await git`git add --all`;
  await git`git -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false commit --quiet --message=Sources`;
  return `git+${pathToFileURL(path.join(root, "repository"))}`;
}

describe.each([
  ["npm pack", packed],
  ["a local git URL", gitUrl],
])("installed from %s", (name, source) => {
  const cwd = path.join(root, `user of ${name}`);
  const installed = path.join(cwd, "node_modules", "warpwise");
  const env = { WARPWISE_CACHE_DIR: path.join(root, "cache"), LC_ALL: "C" };
  const warpwise = (...args: string[]) =>
    execa(path.join(cwd, "node_modules", ".bin", "warpwise"), args, { cwd, env, reject: false });

  const isGitMissing = source === gitUrl && !findOnPath("git");
  beforeEach(({ skip }) => skip(isGitMissing, "no git on PATH"));

  beforeAll(async () => {
    if (isGitMissing) return;
    mkdirSync(cwd);
    writeFileSync(path.join(cwd, "package.json"), "{}");
    cpSync("examples", cwd, { recursive: true });
    await execa("npm", ["install", "--prefer-offline", "--no-audit", "--no-fund", await source()], { cwd });
  });

  it("checks a file", async () => {
    const { stdout, exitCode } = await warpwise("check", "--format", "json", "four-bugs.cu");
    expect(exitCode).toBe(1);
    expect(JSON.parse(stdout).findings.map(({ rule }) => rule)).toContain("divergent-barrier");
  });

  it("builds a program", async ({ skip }) => {
    skip(!findOnPath("nvcc"), "no nvcc on PATH");
    const { exitCode, stderr } = await warpwise("build", "four-bugs.cu", "-o", "hello.exe");
    expect(exitCode, stderr).toBe(0);
    expect(existsSync(path.join(cwd, "hello.exe"))).toBe(true);
  });

  it("has what the emulator compiles and includes, and none of its TypeScript", () => {
    const inside = (folder: string) =>
      readdirSync(path.join(folder, "toolchain", "emulator"), { recursive: true }).map(String);
    const files = (folder: string) =>
      inside(folder)
        .filter((name) => path.extname(name) !== "")
        .sort();
    expect(files(installed)).toEqual(files(".").filter((name) => !name.endsWith(".ts")));
  });

  it("has the tracer's source and the notices, and needs no other package", () => {
    expect(readdirSync(path.join(installed, "toolchain", "tracer"))).toEqual(readdirSync("toolchain/tracer"));
    expect(readdirSync(path.join(installed, "dist"))).toContain("THIRD-PARTY-NOTICES.txt");
    expect(readdirSync(path.join(cwd, "node_modules")).filter((entry) => !entry.startsWith("."))).toEqual(["warpwise"]);
  });
});
