import { expect, it } from "vitest";
import { measuredCostOf } from "../../server/src/features/measured";

// out[i] = in[map[i]]; on line 3.
const [OUT, IN, MAP] = [
  ["out", "store"],
  ["in", "load"],
  ["map", "load"],
].map(([array, op]) => ({
  array,
  op,
  space: "global",
  line: 3,
  endLine: 3,
}));
const counted = (name: string | undefined, transactions: number, more = {}) => ({
  line: 3,
  space: "global",
  operation: "load",
  name,
  requests: 10,
  transactions,
  ideal: 40,
  ...more,
});
const costOfIn = (...measurements) => measuredCostOf(IN, [OUT, IN, MAP], measurements);

it("averages an array's own requests, over every kernel", () => {
  const others = [counted("map", 40), counted("in", 999, { line: 4 }), counted("in", 999, { operation: "store" })];
  expect(costOfIn(counted("in", 320), counted("in", 80), ...others)).toEqual({
    transactions: 20,
    ideal: 4,
    requests: 20,
    arrays: ["in"],
  });
});

it.each([undefined, "source"])("gives an access what is left, where the run calls its array %s", (name) => {
  expect(costOfIn(counted(name, 320), counted("map", 40))).toMatchObject({ transactions: 32, arrays: ["in"] });
});

it("names all the accesses that it cannot tell apart", () => {
  expect(costOfIn(counted(undefined, 360, { requests: 20 }))).toMatchObject({
    transactions: 18,
    arrays: ["in", "map"],
  });
});

it("gives nothing for an access that never ran", () => {
  expect(costOfIn(counted("map", 40))).toBeUndefined();
});
