import { execa } from "execa";
import path from "node:path";
import { describe, expect, it } from "vitest";
import { RULES } from "../../server/src/rules";
import { hasNvcc, NO_NVCC } from "../content/nvcc";
import { compileAll } from "./compiler";
import { findingsIn, isAdvice, show } from "./harness";

describe.each(RULES.map((rule) => [rule.id, rule] as const))("the page of %s", (id, rule) => {
  const spoken = (text: string) => findingsIn(text).filter((each) => !isAdvice(each) || each.rule === id);

  it("has a wrong example that shows this rule and no other", () => {
    expect([...new Set(spoken(rule.doc().bad).map((each) => each.rule))]).toEqual([id]);
  });

  it("has a right example that is clean", () => {
    expect(spoken(rule.doc().good).map(show)).toEqual([]);
  });
});

it("has examples that compile", async ({ skip }) => {
  skip(!hasNvcc, NO_NVCC);
  const examples = RULES.flatMap((rule) => [
    ...(rule.group === "text" ? [] : [[`${rule.id} wrong`, rule.doc().bad] as const]),
    [`${rule.id} right`, rule.doc().good] as const,
  ]);
  // The tests do not need PyTorch's headers.
  await compileAll(examples.filter(([, text]) => !text.includes("<torch/")));
});

it("keeps docs/rules as the rules would write it", async () => {
  const script = path.join(import.meta.dirname, "..", "..", "scripts", "rule-docs.mjs");
  const { stderr, exitCode } = await execa(process.execPath, [script, "--check"], { reject: false });
  expect({ stderr, exitCode }).toEqual({ stderr: "", exitCode: 0 });
});
