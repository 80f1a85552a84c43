// PyTorch extensions. Comments in each mark the mistake and hold its cure, and both twins are checked.
import path from "node:path";
import { describe, expect, it } from "vitest";
import { createAnalyser } from "../../server/src/analysis/analyser";
import { findingsOf, RULES } from "../../server/src/rules";
import { runToEnd } from "../../server/src/workspace/slices";
import {
  applyFix,
  expectMarkedFindings,
  factsOf,
  findingsIn,
  offersIn,
  programsIn,
  show,
  withoutMarkers,
} from "./harness";

const MISTAKE = /\/\*\{\*\/(.*?)\/\*\|(.*?)\}\*\//g;

const programs = programsIn(path.join(import.meta.dirname, "tensors"));
const pageOf = (id: string) => RULES.find((rule) => rule.id === id)!.doc();
const told = (text: string, id: string) => findingsIn(text).filter(({ rule }) => rule === id);

describe("extensions", () => {
  it.each(programs)("%s", (_name, text) => expectMarkedFindings(text.replace(MISTAKE, "$1")));

  it.each(programs.filter(([name]) => !name.endsWith("-fine.cu")))("%s, corrected", (_name, text) =>
    expectMarkedFindings(withoutMarkers(text.replace(MISTAKE, "$2"))),
  );
});

describe("a finding", () => {
  const program = (name: string) => programs.find(([file]) => file === `${name}.cu`)![1].replace(MISTAKE, "$1");

  it("names the sides that show a mix-up between them", () => {
    expect(told(program("matmul-output-shape"), "out-of-bounds")[0]!.message).toMatch(
      /C holds 600000 elements.*a\.size\(1\) = 600/,
    );
  });

  it("names a side that is too long for a block", () => {
    expect(told(program("block-of-a-whole-row"), "invalid-launch")[0]!.message).toContain(
      "With input.size(-1) = 4096, this launch asks for 2048 threads",
    );
  });

  it.each([
    ["non-contiguous-tensor", "transposed-view"],
    ["default-stream", "second-launch-off-stream"],
  ])("of %s is a warning only where the code shows that it matters", (id, name) => {
    const severities = [program(name), pageOf(id).bad].flatMap((text) => told(text, id).map((each) => each.severity));
    expect(severities).toEqual(["warning", "info"]);
  });
});

describe("the fix", () => {
  const fixed = (text: string, id: string) => applyFix(text, offersIn(text).find(({ rule }) => rule === id)!.fixes[0]!);

  it.each(["non-contiguous-tensor", "default-stream"])("of %s gives the page's right example", (id) => {
    expect(fixed(pageOf(id).bad, id)).toBe(pageOf(id).good);
  });

  it("includes the header that declares the current stream", () => {
    const { bad, good } = pageOf("default-stream");
    expect(fixed(bad.replace(/.*CUDAContext.*\n/, ""), "default-stream")).toBe(good);
  });

  it("copies a view", () => {
    const [, text] = programs.find(([file]) => file === "transposed-view.cu")!;
    const [wrong, right] = ["$1", "$2"].map((twin) => withoutMarkers(text.replace(MISTAKE, twin)));
    expect(fixed(wrong!, "non-contiguous-tensor")).toBe(right);
  });
});

it("does not read PyTorch's headers where they are at hand", () => {
  const { good } = pageOf("default-stream");
  const load = (wanted: string) => ({ path: wanted, text: "__global__ void broken(int* v) { int a[1]; a[2] = *v; }" });
  expect(
    offersIn(good, { includePaths: ["/torch/include"], load })
      .map(show)
      .join(),
  ).not.toContain("out-of-bounds");
});

it("leaves the strides to a caller in another file, which usually checks them", () => {
  const { unit } = factsOf(pageOf("non-contiguous-tensor").bad);
  const rulesWith = (called: string[]) => {
    const facts = runToEnd(createAnalyser().steps(unit, [], undefined, { called, read: () => [].values() }));
    return findingsOf(facts).map(({ rule }) => rule);
  };
  expect(rulesWith([])).toContain("non-contiguous-tensor");
  expect(rulesWith(["doubled"])).not.toContain("non-contiguous-tensor");
});
