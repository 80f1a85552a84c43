import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { fixAll, planFixes } from "../../server/src/workspace/fix";
import { createProjects } from "../../server/src/workspace/projects";
import { placeOf } from "../../server/src/workspace/results";
import { createProject } from "./project";

function finding(start: number, end: number, text: string, { isSafe = true, file = "a.cu" } = {}) {
  const place = placeOf({ file: { path: file, text: "0123456789" }, start, end });
  const fixes = [{ title: text, isSafe, edits: [{ place, text }] }];
  return {
    rule: "rule",
    severity: "warning" as const,
    place,
    message: "",
    related: [],
    fixes,
    code: "",
    lacksLaunch: false,
  };
}

function reportOf(file: string, text: string) {
  const result = {
    file,
    wasRead: true,
    headers: [],
    kernels: [],
    findings: [],
    problems: [],
    texts: { [file]: text },
  };
  return {
    findings: [finding(0, 0, "+", { file })],
    kernels: [],
    problems: [],
    checkedFiles: [file],
    results: [result],
  };
}

it("plans only safe fixes that do not collide, and a shared one once", () => {
  const plan = planFixes([
    finding(0, 2, "a"),
    finding(0, 2, "a"),
    finding(1, 3, "overlaps"),
    finding(2, 2, "touches"),
    finding(2, 4, "b"),
    finding(8, 9, "unsafe", { isSafe: false }),
  ]).get("a.cu");
  expect(plan?.edits.map(({ text }) => text)).toEqual(["a", "b"]);
  expect(plan?.cured).toHaveLength(3);
});

it("does not pile up a fix that cures nothing", async () => {
  const file = createProject({ "a.cu": "x" }).at("a.cu");
  await fixAll(
    async () => reportOf(file, readFileSync(file, "utf8")),
    ({ findings }) => findings,
    { given: [file], projects: createProjects({}) },
  );
  expect(readFileSync(file, "utf8")).toBe("+x");
});

it("leaves a file alone that changed since it was checked", async () => {
  const file = createProject({ "a.cu": "new" }).at("a.cu");
  const { report, fixed } = await fixAll(
    async () => reportOf(file, "old"),
    ({ findings }) => findings,
    { given: [file], projects: createProjects({}) },
  );
  expect(readFileSync(file, "utf8")).toBe("new");
  expect(fixed).toEqual([]);
  expect(report.problems).toMatchObject([{ isRefusal: true, message: expect.stringContaining("changed") }]);
});
