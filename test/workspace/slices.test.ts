import { expect, it } from "vitest";
import { runFor, runToEnd, share } from "../../server/src/workspace/slices";

it("lets a second caller go on where the first gave up", () => {
  const done: number[] = [];
  const work = share(
    (function* () {
      for (const piece of [1, 2, 3]) yield void done.push(piece);
      return "all";
    })(),
  );
  expect(runFor(0, work()).done).toBe(false);
  expect(done).toEqual([1]);
  expect([runToEnd(work()), runToEnd(work()), done]).toEqual(["all", "all", [1, 2, 3]]);
});

it("gives every caller the error of shared work", () => {
  const work = share(
    (function* () {
      yield;
      throw new Error("broken");
    })(),
  );
  expect(() => runToEnd(work())).toThrow("broken");
  expect(() => runToEnd(work())).toThrow("broken");
});
