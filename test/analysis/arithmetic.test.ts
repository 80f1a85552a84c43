import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { compute, wrap } from "../../server/src/analysis/values/arithmetic";
import { inLane, lanesFrom } from "../../server/src/analysis/values/lanes";
import { apply } from "../../server/src/analysis/values/scalar";
import { findModel } from "../../server/src/analysis/values/search";
import { Variable } from "../../server/src/analysis/values/term";
import { INT, SIZE, UNSIGNED } from "../../server/src/analysis/values/types";
import { fuzzing } from "../fuzzing";

describe("C++ arithmetic", () => {
  it("truncates towards zero", () => {
    expect([compute("/", INT, -7, 2), compute("%", INT, -7, 2)]).toEqual([-3, -1]);
  });

  it("wraps an unsigned difference when it is compared", () => {
    const belowZero = compute("-", UNSIGNED, 0, 1);
    expect(compute("<", UNSIGNED, belowZero, 1000)).toBe(0);
    expect(compute("<", SIZE, belowZero, 1000)).toBe(0);
    expect(compute("<", INT, belowZero, 1000)).toBe(1);
    expect(wrap(belowZero, UNSIGNED)).toBe(2 ** 32 - 1);
  });

  it("keeps unknown values unknown, unless the other side decides", () => {
    expect([compute("+", INT, NaN, 1), compute("/", INT, 1, 0)]).toEqual([NaN, NaN]);
    expect([compute("&&", INT, NaN, 0), compute("||", INT, NaN, 1)]).toEqual([0, 1]);
  });

  it("gives each lane what it gives one number", () => {
    const number = fc.oneof(fc.integer({ min: 0, max: 40 }), fc.integer());
    const operator = fc.constantFrom("+", "-", "*", "/", "%", "<", ">=", "==", "&", ">>", "min");
    const pairs = fc.array(fc.tuple(number, number), { minLength: 2, maxLength: 4 });
    fc.assert(
      fc.property(operator, fc.constantFrom(INT, UNSIGNED), pairs, (op, type, operands) => {
        const [a, b] = [0, 1].map((side) => lanesFrom(operands.length, (lane) => operands[lane][side]));
        const result = apply(op, type, a, b);
        operands.forEach(([x, y], lane) => expect(inLane(result, lane) + 0).toBe(compute(op, type, x, y) + 0));
      }),
      fuzzing(2000),
    );
  });
});

describe("the search for values", () => {
  it("passes over a size that the code refuses", () => {
    const n = new Variable("input", "n", INT);
    const isMultiple = apply("==", INT, apply("%", INT, n, 256), 0);
    expect(findModel([isMultiple], () => [1000, 1024]).model?.get(n)).toBe(1024);
  });

  it("tries the constants that a value is compared with", () => {
    const mode = new Variable("input", "mode", INT);
    expect(findModel([apply("==", INT, mode, 37)]).model?.get(mode)).toBe(37);
  });

  it("finds nothing for conditions that contradict each other", () => {
    const n = new Variable("input", "n", INT);
    expect(findModel([apply("<", INT, n, 5), apply(">", INT, n, 9)]).model).toBeUndefined();
  });
});
