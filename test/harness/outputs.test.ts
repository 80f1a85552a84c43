import { describe, expect, it } from "vitest";
import type { PlannedBuffer, PlannedField } from "../../server/src/api";
import { compareOutputs, type Output } from "../../toolchain/harness/outputs";

type Values = Float32Array | Float64Array | Int32Array | Uint16Array | BigInt64Array;

function output(values: Values, format: PlannedField["format"], more: Partial<PlannedBuffer> = {}): Output {
  const size = values.BYTES_PER_ELEMENT;
  const fields = [{ path: "", offset: 0, size, format }];
  const buffer = { path: "y", elementBytes: size, fields, count: { value: values.length }, margin: 0, ...more };
  return { buffer: buffer as PlannedBuffer, bytes: new Uint8Array(values.buffer) };
}
const floats = (...values: number[]) => output(Float32Array.from(values), "float");

describe("comparing outputs", () => {
  it.each([
    ["float", [1.00001, 1.001], (x: number) => floats(x)],
    ["double", [1 + 1e-12, 1 + 1e-8], (x: number) => output(Float64Array.of(x), "float")],
    ["half", [2, 40], (x: number) => output(Uint16Array.of(0x3bff + x), "float")],
    ["bfloat16", [2, 20], (x: number) => output(Uint16Array.of(0x3f7f + x), "bfloat")],
    ["int", [1, 2], (x: number) => output(Int32Array.of(1e9 + x), "signed")],
    ["int64", [1, 2], (x: number) => output(BigInt64Array.of(2n ** 60n + BigInt(x)), "signed")],
  ])("has a tolerance that suits %s", (_, values, of) => {
    expect(values.map((value) => compareOutputs(of(value), of(1)).wrong)).toEqual([0, 1]);
  });

  it("forgives a result that cancels, and nothing that is not finite", () => {
    expect(compareOutputs(floats(5, 5, 5, 5, 2e-6), floats(5, 5, 5, 5, 1e-6)).wrong).toBe(0);
    const { wrong, undefinedOnBothSides, first } = compareOutputs(
      floats(NaN, NaN, 1, Infinity),
      floats(NaN, 1, Infinity, Infinity),
    );
    expect([wrong, undefinedOnBothSides, first]).toMatchObject([2, 1, { index: 1, actual: "NaN", expected: "1" }]);
  });

  it("counts a struct once, and names the field", () => {
    const fields = [".x", ".y"].map((path, i) => ({ path, offset: 4 * i, size: 4, format: "float" }) as PlannedField);
    const pairs = (...values: number[]) =>
      output(Float32Array.from(values), "float", { fields, elementBytes: 8, count: { value: 2, text: "" } });
    expect(compareOutputs(pairs(1, 0, 0, 0), pairs(1, 2, 3, 4))).toMatchObject({
      wrong: 2,
      first: { index: 0, field: ".y" },
    });
  });

  it("maps one wrong element of a large table", () => {
    const right = new Int32Array(640 * 1280);
    const { first, map } = compareOutputs(
      output(right.with(650 * 640 + 15, 1), "signed", { width: 640 }),
      output(right, "signed"),
    );
    expect(first!.position).toEqual({ row: 650, column: 15 });
    expect(map!.cells.flatMap((share, at) => (share > 0 ? at : []))).toEqual([32 * 64 + 1]);
  });

  it("takes partial sums and partial maxima by their total", () => {
    const wrongOf = (a: Output, b: Output) => compareOutputs(a, b, { isByTotal: true }).wrong;
    expect(wrongOf(floats(1, 2, 3, 4), floats(3, 7))).toBe(0);
    const maxima = (...values: number[]) => output(Float32Array.from(values), "float", { mayHoldExtremes: true });
    expect([floats, maxima].map((of) => wrongOf(of(1, 2, 3, 4), of(2, 4)))).toEqual([1, 0]);
    expect(wrongOf(floats(1, 2, 3, 0), floats(3.5, 7))).toBe(1);
    // Elements that nothing wrote are the least on both sides.
    expect(wrongOf(maxima(1, 2, 3, 4, 0), maxima(0, 7))).toBe(1);
  });

  it("leaves the order out only where it may differ", () => {
    expect(compareOutputs(floats(2, 1), floats(1, 2)).wrong).toBe(2);
    expect(compareOutputs(floats(2, 1), floats(1, 2), { mayBeReordered: true })).toMatchObject({
      wrong: 0,
      method: "sorted",
    });
  });
});
