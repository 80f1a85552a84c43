import { writeFileSync } from "node:fs";
import path from "node:path";
import { expect, it } from "vitest";
import { warpwise } from "../cli/warpwise";
import { scratchFolder } from "./nvcc";
import { allSnippetsInOneFile } from "./snippet-text";

async function check(...paths: string[]) {
  const { stdout } = await warpwise(["check", "--format", "json", ...paths]);
  const { findings, kernels } = JSON.parse(stdout);
  expect(kernels.skipped).toBe(0);
  expect(kernels.analysed).toBeGreaterThan(0);
  return findings as { rule: string; line: number; severity: string }[];
}

it("finds nothing in the templates", async () => {
  expect(await check("templates")).toEqual([]);
});

it("finds nothing in the snippets", async () => {
  const file = path.join(scratchFolder(), "snippets.cu");
  writeFileSync(file, allSnippetsInOneFile());
  expect(await check(file)).toEqual([]);
});

it("finds the four bugs, each on its line", async () => {
  const findings = (await check("examples/four-bugs.cu")).filter(({ severity }) => severity !== "hint");
  expect(findings.map(({ line, rule }) => `${line} ${rule}`)).toEqual([
    "4 missing-bounds-check",
    "11 divergent-barrier",
    "18 uncoalesced-access",
    "26 memory-leak",
  ]);
});
