import { execa } from "execa";
import { cpSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, it } from "vitest";
import { createProject, LEAKS } from "../workspace/project";
import { CLI, PLAIN_ENGLISH } from "./warpwise";

it("starts from the bytecode that the build kept", async () => {
  const program = `process.argv = ["node", "cli", "--version"]; console.error(require(${JSON.stringify(CLI)}).script.cachedDataRejected)`;
  const { stderr } = await execa(process.execPath, ["--eval", program], { env: { NODE_OPTIONS: "" } });
  expect(stderr).toBe("false");
});

it.for([
  ["missing", (file: string) => rmSync(file)],
  ["damaged", (file: string) => writeFileSync(file, Buffer.alloc(4096, 7))],
] as const)("works where the bytecode is %s", async ([, spoil]) => {
  const { at } = createProject({ "a.cu": LEAKS });
  cpSync(path.dirname(CLI), at("dist"), { recursive: true });
  spoil(at(`dist/${readdirSync(at("dist")).find((name) => name.endsWith(".bytecode"))}`));
  const { stdout } = await execa(process.execPath, [at("dist/cli.cjs"), "check", at("a.cu")], {
    env: PLAIN_ENGLISH,
    reject: false,
  });
  expect(stdout).toContain("[memory-leak]");
});
