import { expect, it } from "vitest";
import { staysInBranches } from "../../server/src/workspace/fix-branches";
import { factsOf } from "./harness";

const PROGRAM = `void f() {
  before();
#ifndef CPU
  fault();
  beside();
#ifndef QUIET
  inner();
#endif
#else
  otherwise();
#endif
  after();
}
void g() { elsewhere(); }`;

const { unit } = factsOf(PROGRAM);

function at(code: string, length = code.length) {
  const start = PROGRAM.indexOf(code);
  return { file: unit.file, start, end: start + length };
}

const insert = (text: string, before: string) => ({ location: at(before, 0), text });
const remove = (code: string) => ({ location: at(code), text: "" });

it.each([
  ["a statement beside the fault", true, [insert("x();", "beside")]],
  ["one at the very end of its branch", true, [insert("x();\n", "#else")]],
  ["one in a branch inside", true, [insert("x();", "inner")]],
  ["one before the branch", true, [insert("x();", "before")]],
  ["one in another function", true, [insert("x();", "elsewhere")]],
  ["a word after the branch", true, [insert("::", "after")]],
  ["a statement after the branch", false, [insert("x();", "after")]],
  ["one in the other branch", false, [insert("x();", "otherwise")]],
  ["one that is moved out", false, [insert("fault();", "before"), remove("fault();")]],
  ["braces in one branch", true, [insert("if (c) {", "fault"), insert("}", "beside")]],
  ["braces in two", false, [insert("if (c) {", "fault"), insert("}", "inner")]],
  ["the removal of a directive", false, [remove("inner();\n#endif")]],
])("%s: %s", (_title, isOffered, edits) => {
  expect(staysInBranches(unit, { location: at("fault") }, { edits })).toBe(isOffered);
});
