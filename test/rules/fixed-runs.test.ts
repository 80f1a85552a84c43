import { expect, it } from "vitest";
import { faultyPrograms, fixedStepByStep } from "./fixed-programs";
import { show } from "./harness";

it.each(faultyPrograms)("$name", ({ title, code }) => {
  const { titles, left } = fixedStepByStep(code);
  expect(left.map(show)).toEqual([]);
  expect(titles[0]).toContain(title);
});
