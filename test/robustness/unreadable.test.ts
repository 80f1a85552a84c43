// Root can read every file, and CI often runs as root, so there the command line runs as nobody.
import { chmodSync } from "node:fs";
import path from "node:path";
import { expect, it } from "vitest";
import { warpwise } from "../cli/warpwise";
import { createProject, LEAKS } from "../workspace/project";

const NOBODY = 65534;
const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};

it("names a file and a folder that it may not read, and checks the rest", async ({ skip }) => {
  skip(process.platform === "win32", "needs POSIX permissions");
  skip((await warpwise(["--version"], user)).failed, "only root can read this checkout");
  const { root, at } = createProject({ "a.cu": LEAKS, "closed/b.cu": LEAKS, "c.cu": LEAKS });
  chmodSync(path.dirname(root), 0o755);
  for (const name of ["a.cu", "closed"]) chmodSync(at(name), 0);
  const { stdout, stderr, exitCode } = await warpwise(["check", "--format", "json", "."], { cwd: root, ...user });
  chmodSync(at("closed"), 0o755);
  expect(stderr).toMatch(/a\.cu: Permission denied/);
  expect(stderr).toMatch(/closed: Permission denied/);
  expect(JSON.parse(stdout)).toMatchObject({ files: 1, findings: [{ file: "c.cu", rule: "memory-leak" }] });
  expect(exitCode).toBe(2);
});
