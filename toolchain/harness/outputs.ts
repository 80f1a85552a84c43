// Compares what two calls left in a buffer.
import type { PlannedBuffer, PlannedField } from "../../server/src/api";
import type { OutputCheck } from "./schema";

export interface Output {
  readonly buffer: PlannedBuffer;
  readonly bytes: Uint8Array;
  /** How many elements count, where that is not all of them. */
  readonly count?: number;
}

export interface Comparing {
  /** Relative, in place of the one that suits the type. */
  readonly tolerance?: number;
  /** The two split their work differently, or one is the sum that the other has in parts. */
  readonly isByTotal?: boolean;
  /** Atomic counters hand out the places, so the order is not the same twice. */
  readonly mayBeReordered?: boolean;
}

const MAP_CELLS = 64;
const SAMPLES = 1024;
/** Long sums gather rounding errors. */
const SUMS = 10;

/** What reordered sums and fused or approximate operations may cost a result of this type. */
function toleranceOf({ format, size }: PlannedField): number {
  if (format === "bfloat") return 5e-2;
  return format === "float" ? ({ 1: 0.25, 2: 1e-2, 4: 1e-4 }[size] ?? 1e-10) : 0;
}

function halfToNumber(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, bits & 1023];
  const size =
    exponent === 31
      ? fraction
        ? NaN
        : Infinity
      : exponent
        ? (1024 + fraction) * 2 ** (exponent - 25)
        : fraction * 2 ** -24;
  return bits & 0x8000 ? -size : size;
}

type Reader = (index: number) => number | bigint;

export function readerOf({ buffer, bytes }: Output, { offset, size, format }: PlannedField): Reader {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const { elementBytes: stride, margin } = buffer;
  const start = margin * stride + offset;
  const word = new DataView(new ArrayBuffer(4));
  if (format === "bfloat")
    return (i) => (word.setUint16(0, view.getUint16(start + i * stride, true)), word.getFloat32(0));
  if (format === "float" && size === 2) return (i) => halfToNumber(view.getUint16(start + i * stride, true));
  if (format === "float" && size === 4) return (i) => view.getFloat32(start + i * stride, true);
  if (format === "float" && size === 8) return (i) => view.getFloat64(start + i * stride, true);
  const isSigned = format === "signed";
  if (size === 8)
    return (i) => (isSigned ? view.getBigInt64(start + i * stride, true) : view.getBigUint64(start + i * stride, true));
  if (size === 4)
    return (i) => (isSigned ? view.getInt32(start + i * stride, true) : view.getUint32(start + i * stride, true));
  if (size === 2)
    return (i) => (isSigned ? view.getInt16(start + i * stride, true) : view.getUint16(start + i * stride, true));
  return (i) => (isSigned ? view.getInt8(start + i * stride) : view.getUint8(start + i * stride));
}

export function countOf({ buffer, count }: Output): number {
  return count ?? buffer.count.value - buffer.margin;
}

export function printValue(value: number | bigint, { format, size }: PlannedField): string {
  return format.endsWith("float") ? String(Number(Number(value).toPrecision(size === 8 ? 15 : 7))) : String(value);
}

/** A result near zero is what is left of larger terms, and so is judged by the size of a usual one. */
function usualSize(read: Reader, count: number): number {
  const sizes = Array.from({ length: Math.min(count, SAMPLES) }, (_, i) =>
    Math.abs(Number(read(Math.floor((i * count) / Math.min(count, SAMPLES))))),
  );
  const finite = sizes.filter((size) => size > 0 && size < Infinity).sort((a, b) => a - b);
  return finite[finite.length >> 2] ?? 0;
}

function isClose(actual: number | bigint, expected: number | bigint, tolerance: number, usual: number): boolean {
  if (actual === expected) return true;
  const b = Number(expected);
  return (
    tolerance > 0 && Number.isFinite(b) && Math.abs(Number(actual) - b) <= tolerance * Math.max(Math.abs(b), usual)
  );
}

function mapOf(isWrong: Uint8Array, width: number): OutputCheck["map"] {
  const height = Math.ceil(isWrong.length / width);
  const [columns, rows] = [Math.min(width, MAP_CELLS), Math.min(height, MAP_CELLS)];
  const [wrong, all] = [new Float64Array(columns * rows), new Float64Array(columns * rows)];
  for (let i = 0; i < isWrong.length; i++) {
    const cell =
      Math.floor((Math.floor(i / width) * rows) / height) * columns + Math.floor(((i % width) * columns) / width);
    wrong[cell]! += isWrong[i]!;
    all[cell]!++;
  }
  // Rounded up, so that one wrong element still shows.
  return {
    width,
    height,
    columns,
    cells: Array.from(wrong, (count, cell) => Math.ceil((100 * count) / (all[cell] || 1)) / 100),
  };
}

function compareElements(actual: Output, expected: Output, given: number | undefined, isSorted: boolean): OutputCheck {
  const { path, fields, width, isAccumulated } = actual.buffer;
  const count = Math.min(countOf(actual), countOf(expected));
  const isWrong = new Uint8Array(count);
  let first: OutputCheck["first"];
  let [undefinedOnBothSides, widest] = [0, 0];
  const sorted = (read: Reader): Reader => {
    const values = Float64Array.from({ length: count }, (_, i) => Number(read(i))).sort();
    return (i) => values[i]!;
  };
  for (const [position, field] of fields.entries()) {
    const readers = [readerOf(actual, field), readerOf(expected, expected.buffer.fields[position]!)];
    const [ours, theirs] = (isSorted ? readers.map(sorted) : readers) as [Reader, Reader];
    const usual = toleranceOf(field) * (isAccumulated && field.size >= 4 ? SUMS : 1);
    const tolerance = usual > 0 ? (given ?? usual) : 0;
    const size = usualSize(theirs, count);
    widest = Math.max(widest, tolerance);
    for (let i = 0; i < count; i++) {
      const a = ours(i);
      const b = theirs(i);
      if (isClose(a, b, tolerance, size)) continue;
      if (Number.isNaN(a) && Number.isNaN(b)) {
        undefinedOnBothSides++;
        continue;
      }
      isWrong[i] = 1;
      if (first && first.index <= i) continue;
      const place = width && !isSorted ? { row: Math.floor(i / width), column: i % width } : undefined;
      first = {
        index: i,
        field: field.path,
        actual: printValue(a, field),
        expected: printValue(b, field),
        position: place,
      };
    }
  }
  const wrong = isWrong.reduce((sum, each) => sum + each, 0);
  const map = first?.position && mapOf(isWrong, width!);
  return {
    buffer: path,
    method: isSorted ? "sorted" : "elements",
    count,
    wrong,
    tolerance: widest,
    undefinedOnBothSides,
    first,
    map,
  };
}

/** Partial results agree if their sums do; or, as those of a search for an extreme, their greatest or least. */
function compareTotals(actual: Output, expected: Output, given: number | undefined): OutputCheck {
  const totalsOf = (output: Output, position: number): number[] => {
    const read = readerOf(output, output.buffer.fields[position]!);
    let [sum, most, least] = [0, -Infinity, Infinity];
    for (let i = 0; i < countOf(output); i++) {
      const value = Number(read(i));
      [sum, most, least] = [sum + value, Math.max(most, value), Math.min(least, value)];
    }
    return [sum, most, least];
  };
  const verdicts = actual.buffer.fields.map((field, position) => {
    const [ours, theirs] = [totalsOf(actual, position), totalsOf(expected, position)];
    const usual = toleranceOf(field) * (field.size >= 4 && countOf(expected) === 1 ? SUMS : 1);
    const tolerance = usual > 0 ? (given ?? usual) : 0;
    // An extreme is one of the inputs, so no rounding goes into it; zero is what an unwritten element holds.
    const isRight =
      isClose(ours[0]!, theirs[0]!, tolerance, 0) ||
      (actual.buffer.mayHoldExtremes && [1, 2].some((i) => ours[i] === theirs[i] && ours[i] !== 0));
    const first = {
      index: 0,
      field: field.path,
      actual: printValue(ours[0]!, field),
      expected: printValue(theirs[0]!, field),
    };
    return { tolerance, first: isRight ? undefined : first };
  });
  const first = verdicts.find((each) => each.first)?.first;
  const tolerance = Math.max(0, ...verdicts.map((each) => each.tolerance));
  return {
    buffer: actual.buffer.path,
    method: "total",
    count: 1,
    wrong: Number(!!first),
    tolerance,
    undefinedOnBothSides: 0,
    first,
  };
}

export function compareOutputs(
  actual: Output,
  expected: Output,
  { tolerance, isByTotal, mayBeReordered }: Comparing = {},
): OutputCheck {
  if (isByTotal) return compareTotals(actual, expected, tolerance);
  const inOrder = compareElements(actual, expected, tolerance, false);
  const sorted = inOrder.wrong > 0 && mayBeReordered ? compareElements(actual, expected, tolerance, true) : undefined;
  return sorted?.wrong === 0 ? sorted : inOrder;
}
