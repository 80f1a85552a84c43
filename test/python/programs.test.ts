// Each program marks the lines that must be reported with `expect: RULE`, and those that are skipped with `skipped`.
import { readdirSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { inPython } from "./checking";

const FOLDER = new URL("programs/", import.meta.url);

it.each(readdirSync(FOLDER))("%s", async (name) => {
  const text = readFileSync(new URL(name, FOLDER), "utf8");
  const marked = (mark: RegExp) =>
    text.split("\n").flatMap((line, index) => (mark.test(line) ? [[index + 1, mark.exec(line)![1]] as const] : []));
  const { found, notices, kernels } = await (await inPython({ [name]: text })).check();
  expect(found).toEqual(marked(/expect: ([\w-]+)/).map(([line, rule]) => `${name}:${line} ${rule}`));
  expect(notices.map(({ place }) => place?.line)).toEqual(marked(/(?:#|\/\/) skipped/).map(([line]) => line));
  expect(kernels.analysed).toBe(Number(/^# analysed: (\d+)/.exec(text)![1]));
});
