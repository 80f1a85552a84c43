// ESLint keeps the network out of our own source. This covers the libraries too.
import { execa } from "execa";
import { readFileSync } from "node:fs";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { warpwise } from "../cli/warpwise";
import { codes, startEditor } from "../lsp/editor";
import { createProject, LEAKS } from "../workspace/project";

beforeEach(() => void vi.stubEnv("NODE_OPTIONS", `--import=${new URL("no-network.mjs", import.meta.url)}`));
afterEach(() => void vi.unstubAllEnvs());

it.each(["fetch()", "new net.Socket().connect()"])("would notice %s", async (code) => {
  expect((await execa(process.execPath, ["--eval", code], { reject: false })).exitCode).toBe(99);
});

it.each([
  ["check --lang zh-cn --format sarif examples/four-bugs.cu", 1],
  ["explain examples/four-bugs.cu", 0],
  ["report test/fixtures/reports/vector-add.json", 0],
])("uses no network for %s", async (line, status) => {
  expect((await warpwise(line.split(" "))).exitCode).toBe(status);
});

it("uses none for the doctor", async () => {
  const env = { WARPWISE_CACHE_DIR: createProject().root };
  const { stdout } = await warpwise(["doctor", "--no-smoke-test", "--format", "json"], { env });
  expect(JSON.parse(stdout)).toHaveProperty("checks");
});

it("uses none in the language server, which sends no telemetry either", async () => {
  const editor = await startEditor({ "a.cu": LEAKS });
  await editor.open("a.cu");
  expect(codes(await editor.pull("a.cu"))).toEqual(["memory-leak"]);
  expect(editor.all("telemetry/event")).toEqual([]);
});

it("gives the extension no way to send telemetry", () => {
  expect(readFileSync("dist/extension.cjs", "utf8")).not.toMatch(/createTelemetryLogger|require\("(node:)?https?"\)/);
});
