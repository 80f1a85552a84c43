import { bitsIn, type Coder, type Handler, type Handlers } from "../coder";
import { bytesOf, unsignedOf } from "../types";
import { formatOf, roundingOf } from "./float-formats";

interface Operation {
  operands: number;
  /** In the operands' own type, rounded to nearest. */
  nearest: (x: string[]) => string;
  /** In double, near enough to be rounded to a narrower type in any direction. By default `nearest`. */
  exact?: (x: string[], rounding: string) => string;
  /** The `Arithmetic` and its operands, for a double with directed rounding. */
  directed?: (x: string[]) => string[];
  /** Its exact value may lie just below the least normal number. */
  underflows?: boolean;
}

const OPERATIONS = {
  add: {
    operands: 2,
    nearest: ([a, b]) => `${a} + ${b}`,
    exact: ([a, b], rounding) => `stickySum(${a}, ${b}, ${rounding})`,
    directed: ([a, b]) => ["add", a!, b!],
  },
  sub: {
    operands: 2,
    nearest: ([a, b]) => `${a} - ${b}`,
    exact: ([a, b], rounding) => `stickySum(${a}, -${b}, ${rounding})`,
    directed: ([a, b]) => ["add", a!, `-${b}`],
  },
  mul: {
    operands: 2,
    nearest: ([a, b]) => `${a} * ${b}`,
    directed: ([a, b]) => ["multiply", a!, b!],
    underflows: true,
  },
  fma: {
    operands: 3,
    nearest: (x) => `fusedMultiplyAdd(${x.join(", ")})`,
    exact: ([a, b, c], rounding) => `stickySum(${a} * ${b}, ${c}, ${rounding})`,
    directed: (x) => ["fma", ...x],
    underflows: true,
  },
  div: { operands: 2, nearest: ([a, b]) => `${a} / ${b}`, directed: ([a, b]) => ["divide", a!, b!], underflows: true },
  rcp: { operands: 1, nearest: ([a]) => `1 / ${a}`, directed: ([a]) => ["divide", "1", a!], underflows: true },
  sqrt: { operands: 1, nearest: ([a]) => `WW_LIBC(sqrt)(${a})`, directed: ([a]) => ["sqrt", a!] },
} satisfies Record<string, Operation>;

function arithmetic({ operands, nearest, exact, directed, underflows }: Operation): Handler {
  return (c) => {
    const format = formatOf(c);
    const rounding = roundingOf(c);
    const limit = c.take("sat", "relu");
    format.write(
      format.lanes.map((lane) => {
        const x = Array.from({ length: operands }, (_, index) => format.read(index + 1, lane));
        const wide = x.map((value) => `double(${value})`);
        let value: string;
        if (underflows && format.flushes) value = format.unlessTiny(exact?.(wide, rounding) ?? nearest(wide), rounding);
        else if (!format.narrow && rounding === "rn") value = nearest(x);
        else if (format.type !== "f64") value = exact?.(wide, rounding) ?? nearest(wide);
        else {
          const [name, a, b = "0", addend = "0"] = directed?.(x) ?? c.refuse();
          value = `t->roundDirected(Arithmetic::${name}, ${rounding}, ${a}, ${b}, ${addend})`;
        }
        if (limit) value = limit === "sat" ? `clampedToUnit(${value})` : `rectified(${value})`;
        return format.finish(format.round(value, rounding));
      }),
    );
  };
}

/** The exact value stands in for the hardware's, which is within a few units in the last place of it. */
function approximate(value: (x: string) => string): Handler {
  const handler = arithmetic({ operands: 1, nearest: ([x]) => value(`double(${x})`) });
  return (c) => {
    if (!c.has("approx")) c.refuse();
    if (!c.modifiers.includes("f64") || !c.has("ftz")) return handler(c);
    c.write(0, c.type(), `upperWord(${value(`upperWord(${c.read(1, "f64")})`)})`);
  };
}

const fromLibrary = (name: string): Handler => approximate((x) => `WW_LIBC(${name})(${x})`);

function choosing(name: string): Handler {
  return (c) => {
    const keepsNaN = c.has("NaN");
    if (c.step.operands.length !== 3) c.refuse();
    const chosen = ([a, b]: string[]): string => `${name}(${a}, ${b})`;
    arithmetic({ operands: 2, nearest: (x) => (keepsNaN ? `unlessNaN(${x.join(", ")}, ${chosen(x)})` : chosen(x)) })(c);
  };
}

function copysign(c: Coder): void {
  const type = c.type();
  const sign = `(1ull << ${bytesOf(type) * 8 - 1})`;
  c.write(0, unsignedOf(type), `(${bitsIn(c, 1, type)} & ${sign}) | (${bitsIn(c, 2, type)} & ~${sign})`);
}

export const FLOATS: Handlers = {
  add: arithmetic(OPERATIONS.add),
  sub: arithmetic(OPERATIONS.sub),
  mul: arithmetic(OPERATIONS.mul),
  fma: arithmetic(OPERATIONS.fma),
  mad: arithmetic(OPERATIONS.fma),
  div(c) {
    const isRough = c.take("approx", "full") === "approx";
    arithmetic(isRough ? { operands: 2, nearest: ([a, b]) => `approximateQuotient(${a}, ${b})` } : OPERATIONS.div)(c);
  },
  rcp: (c) => (c.modifiers.includes("approx") ? approximate((x) => `1 / ${x}`) : arithmetic(OPERATIONS.rcp))(c),
  sqrt: (c) => (c.modifiers.includes("approx") ? fromLibrary("sqrt") : arithmetic(OPERATIONS.sqrt))(c),
  rsqrt: approximate((x) => `1 / WW_LIBC(sqrt)(${x})`),
  sin: approximate((x) => `WW_LIBC(sin)(roughAngle(${x}))`),
  cos: approximate((x) => `WW_LIBC(cos)(roughAngle(${x}))`),
  lg2: fromLibrary("log2"),
  ex2: fromLibrary("exp2"),
  tanh: fromLibrary("tanh"),
  abs: arithmetic({ operands: 1, nearest: ([a]) => `WW_LIBC(fabs)(${a})` }),
  neg: arithmetic({ operands: 1, nearest: ([a]) => `-${a}` }),
  min: choosing("minimum"),
  max: choosing("maximum"),
  copysign,
  testp(c) {
    const type = c.type();
    const x = c.read(1, type);
    const isTiny = `(${x} != 0 && WW_LIBC(fabs)(${x}) < ${type === "f32" ? "0x1p-126" : "0x1p-1022"})`;
    const tests = {
      finite: `isFinite(${x})`,
      infinite: `!isFinite(${x}) && ${x} == ${x}`,
      number: `${x} == ${x}`,
      notanumber: `${x} != ${x}`,
      normal: `isFinite(${x}) && !${isTiny}`,
      subnormal: isTiny,
    };
    c.write(0, "pred", c.choose(tests));
  },
};
