// How rows are kept and compared. To record them, on a machine with a GPU and nvcc:
//   node test/emulator/hardware/record.mjs
import { createHash } from "node:crypto";

const SAMPLE_STEP = 13;

/**
 * Rows that need only be near, with their format and error: relative, and absolute. The approximate instructions have
 * about the PTX ISA's bounds. libdevice is built on them, and filtering rounds weights of eight bits.
 */
const TOLERANCES = [
  [/^(sin|cos)\.approx/, "f32", 0, 2 ** -19],
  [/^lg2\.approx/, "f32", 2 ** -22, 2 ** -22],
  [/^tanh\.approx\.f32/, "f32", 2 ** -11, 0],
  [/\.approx\.f16/, "f16", 2 ** -9.9, 2 ** -10.9],
  [/\.approx\.ftz\.f64/, "f64", 2 ** -19, 0],
  [/\.approx\.f64|^libdevice\.f64/, "f64", 2 ** -51, 2 ** -1073],
  [/\.approx|^div\.full|^libdevice\.f32/, "f32", 2 ** -21, 2 ** -148],
  [/^tex\.linear|^tex\.point.* bytes/, "f32", 2 ** -8, 0],
];

const hashOf = (values) => createHash("sha256").update(values.join()).digest("hex").slice(0, 12);
const toleranceOf = (name) => TOLERANCES.find(([pattern]) => pattern.test(name));

function numberOf(hex, format) {
  const { buffer } = BigUint64Array.of(BigInt(`0x${hex}`));
  if (format !== "f16") return (format === "f32" ? new Float32Array(buffer) : new Float64Array(buffer))[0];
  const [bits] = new Uint16Array(buffer);
  const [exponent, fraction] = [(bits >> 10) & 31, bits & 1023];
  const size =
    exponent === 31
      ? fraction
        ? NaN
        : Infinity
      : (fraction + (exponent ? 1024 : 0)) * 2 ** (Math.max(exponent, 1) - 25);
  return bits >> 15 ? -size : size;
}

export function rowsOf(text) {
  return new Map(
    text
      .trimEnd()
      .split("\n")
      .map((line) => line.split("\t")),
  );
}

/** What is kept of a row: a hash of all its results, or a sample of them where they need only be near. */
export function summarise(name, results) {
  const values = results.split(" ");
  if (toleranceOf(name)) return values.filter((_, index) => index % SAMPLE_STEP === 0).join(" ");
  // PTX leaves open which NaN a double's arithmetic gives.
  const isDouble = /^(?!cvt|set|test|copysign|slct).*\.f64|^cvt(\.\w+)?\.f64\.f/.test(name);
  const settled = values.map((hex) => (isDouble && Number.isNaN(numberOf(hex, "f64")) ? "NaN" : hex));
  return hashOf(settled);
}

export function agree(name, recorded, emulated) {
  const [, format, relative, absolute] = toleranceOf(name) ?? [];
  if (!format) return recorded === emulated;
  const others = emulated.split(" ");
  return recorded.split(" ").every((hex, index) => {
    const [a, b] = [numberOf(hex, format), numberOf(others[index], format)];
    return Object.is(a, b) || Math.abs(a - b) <= relative * Math.min(Math.abs(a), Math.abs(b)) + absolute;
  });
}
