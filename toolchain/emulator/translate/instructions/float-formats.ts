import type { Coder } from "../coder";
import type { Value } from "../routine";

const NARROW_FORMATS: Record<string, string> = { f16: "kHalf", bf16: "kBrain" };

/** One floating-point type under one instruction's modifiers. Halves are computed as doubles, one lane at a time. */
export class FloatFormat {
  readonly scalar: string;
  readonly lanes: number[];
  /** The `Format` in floats.h, for halves. */
  readonly narrow: string | undefined;

  constructor(
    private readonly c: Coder,
    readonly type: string,
    readonly flushes: boolean,
  ) {
    this.scalar = type.replace("x2", "");
    this.lanes = type.endsWith("x2") ? [0, 1] : [0];
    this.narrow = NARROW_FORMATS[this.scalar];
    if (!this.narrow && type !== "f32" && type !== "f64") c.refuse();
  }

  /** A `float` for f32, and a `double` for the rest. */
  read(operand: number | Value, lane = 0): string {
    const whole = this.c.read(operand, this.type);
    if (!this.narrow) return this.flush(whole);
    return `widen(${this.flush(`u16(${whole} >> ${lane * 16})`)}, ${this.narrow})`;
  }

  /** A `double`, rounded to the type as it is held. */
  round(exact: string, rounding: string): string {
    if (this.narrow) return `u16(narrow(${exact}, ${this.narrow}, ${rounding}))`;
    if (this.type === "f64") return exact;
    return rounding === "rn" ? `float(${exact})` : `toSingle(${exact}, ${rounding})`;
  }

  /** An f64 operand, rounded and flushed. Unlike any other's, its NaN is kept. */
  fromDouble(exact: string, rounding: string): string {
    const bits = `narrowDouble(${this.unlessTiny(exact, rounding)}, ${this.narrow ?? "kSingle"}, ${rounding})`;
    return this.narrow ? `u16(${bits})` : `asFloat(${bits})`;
  }

  /** A `double` before it is rounded, or 0 where it is to be flushed. */
  unlessTiny(exact: string, rounding: string): string {
    return this.flushes ? `unlessTiny(${exact}, ${this.narrow ?? "kSingle"}, ${rounding})` : exact;
  }

  /** Gives a rounded result the GPU's NaN, and flushes it. */
  finish(rounded: string): string {
    return this.flush(this.type === "f32" ? `canonical(${rounded})` : rounded);
  }

  write(lanes: string[]): void {
    this.c.write(0, this.type, lanes.length === 2 ? `${lanes[0]} | u32(${lanes[1]}) << 16` : lanes[0]!);
  }

  private flush(held: string): string {
    if (!this.flushes) return held;
    return this.scalar === "f32" ? `flushed(${held})` : this.scalar === "f16" ? `flushedHalf(${held})` : held;
  }
}

export function formatOf(c: Coder): FloatFormat {
  return new FloatFormat(c, c.type(), c.has("ftz"));
}

export function roundingOf(c: Coder): string {
  return c.take("rn", "rz", "rm", "rp") ?? "rn";
}
