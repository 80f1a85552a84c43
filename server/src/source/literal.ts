// The values of number and character tokens.

export interface Literal {
  /** A `bigint` for the integer types. */
  readonly value: bigint | number;
  /** A built-in type's name. */
  readonly type: string;
}

/** Nearly every number is one. */
const PLAIN_INT = /^(?:0|[1-9]\d{0,8})$/;
const INTEGER = /^(0x[\da-f]+|0b[01]+|0[0-7]*|[1-9]\d*)(u?(?:ll?|z|i64)?|(?:ll?|z)u)$/;
const DECIMAL_FLOAT = /^((?:\d+\.\d*|\.\d+|\d+(?=e))(?:e[+-]?\d+)?)(f|l|f16|f32|f64|bf16)?$/;
const HEXADECIMAL_FLOAT = /^0x([\da-f]*)\.?([\da-f]*)p([+-]?\d+)([fl])?$/;
const LONGEST_NUMBER = 1000;
const ESCAPES: Readonly<Record<string, number>> = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13, e: 27 };

const INTEGER_TYPES = [
  { type: "int", rank: 0, isUnsigned: false, limit: 2n ** 31n },
  { type: "unsigned int", rank: 0, isUnsigned: true, limit: 2n ** 32n },
  { type: "long", rank: 1, isUnsigned: false, limit: 2n ** 63n },
  { type: "unsigned long", rank: 1, isUnsigned: true, limit: 2n ** 64n },
  { type: "long long", rank: 2, isUnsigned: false, limit: 2n ** 63n },
];

/** Undefined for a malformed number or one with a user-defined suffix. */
export function readNumber(spelling: string, hasShortLong = false): Literal | undefined {
  if (PLAIN_INT.test(spelling)) return { value: BigInt(Number(spelling)), type: "int" };
  if (spelling.length > LONGEST_NUMBER) return undefined;
  const text = spelling.replaceAll("'", "").toLowerCase();
  const integer = INTEGER.exec(text);
  if (integer) return readInteger(integer[1]!, integer[2]!, hasShortLong);
  const decimal = DECIMAL_FLOAT.exec(text);
  if (decimal) return { value: Number(decimal[1]), type: floatType(decimal[2]) };
  const hexadecimal = HEXADECIMAL_FLOAT.exec(text);
  if (!hexadecimal) return undefined;
  const [, whole = "", fraction = "", exponent, suffix] = hexadecimal;
  const value = parseInt(`0${whole}${fraction}`, 16) * 2 ** (Number(exponent) - 4 * fraction.length);
  return { value, type: floatType(suffix) };
}

function readInteger(digits: string, suffix: string, hasShortLong: boolean): Literal {
  const value = BigInt(/^0\d/.test(digits) ? `0o${digits}` : digits);
  const rank = /ll|i64|z/.test(suffix) ? 2 : suffix.includes("l") && !hasShortLong ? 1 : 0;
  const mustBeUnsigned = suffix.includes("u");
  const mayBeUnsigned = mustBeUnsigned || digits.startsWith("0");
  const fitting = INTEGER_TYPES.filter((each) => !hasShortLong || each.rank !== 1).find(
    (each) => each.rank >= rank && value < each.limit && (each.isUnsigned ? mayBeUnsigned : !mustBeUnsigned),
  );
  return { value, type: fitting?.type ?? "unsigned long long" };
}

function floatType(suffix: string | undefined): string {
  if (suffix === undefined || suffix === "f64") return "double";
  return suffix === "l" ? "long double" : "float";
}

/** Undefined unless the literal holds exactly one character. */
export function readCharacter(spelling: string): Literal | undefined {
  const match = /^\w*'(?:\\[xuU]([\da-fA-F]+)|\\([0-7]{1,3})|\\(.)|([^\\']))'$/u.exec(spelling);
  if (!match) return undefined;
  const [, hexadecimal, octal, escaped, plain] = match;
  if (hexadecimal) return { value: BigInt(`0x${hexadecimal}`), type: "char" };
  if (octal) return { value: BigInt(`0o${octal}`), type: "char" };
  return {
    value: BigInt(escaped ? (ESCAPES[escaped] ?? escaped.codePointAt(0)!) : plain!.codePointAt(0)!),
    type: "char",
  };
}
