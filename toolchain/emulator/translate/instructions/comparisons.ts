import type { Coder, Handlers } from "../coder";
import { isFloat } from "../types";
import { FloatFormat } from "./float-formats";

export const RELATIONS = { eq: "==", ne: "!=", lt: "<", le: "<=", gt: ">", ge: ">=" };
const INTEGER_RELATIONS = { ...RELATIONS, lo: "<", ls: "<=", hi: ">", hs: ">=" };

const FLOAT_RELATIONS: Record<string, (a: string, b: string) => string> = {
  eq: (a, b) => `${a} == ${b}`,
  ne: (a, b) => `${a} < ${b} || ${a} > ${b}`,
  lt: (a, b) => `${a} < ${b}`,
  le: (a, b) => `${a} <= ${b}`,
  gt: (a, b) => `${a} > ${b}`,
  ge: (a, b) => `${a} >= ${b}`,
  equ: (a, b) => `!(${a} < ${b} || ${a} > ${b})`,
  neu: (a, b) => `${a} != ${b}`,
  ltu: (a, b) => `!(${a} >= ${b})`,
  leu: (a, b) => `!(${a} > ${b})`,
  gtu: (a, b) => `!(${a} <= ${b})`,
  geu: (a, b) => `!(${a} < ${b})`,
  num: (a, b) => `${a} == ${a} && ${b} == ${b}`,
  nan: (a, b) => `${a} != ${a} || ${b} != ${b}`,
};

const TRUE_VALUES: Record<string, string> = { f32: "0x3f800000", f16: "0x3c00", bf16: "0x3f80" };

/** Operands 1 and 2 compared, for each lane of the type. */
function compare(c: Coder, type: string): string[] {
  if (!isFloat(type)) return [c.sources(type, 2).join(` ${c.choose(INTEGER_RELATIONS)} `)];
  const format = new FloatFormat(c, type, c.has("ftz"));
  const relation = c.choose(FLOAT_RELATIONS);
  return format.lanes.map((lane) => relation(format.read(1, lane), format.read(2, lane)));
}

function combiner(c: Coder): (test: string) => string {
  if (c.step.operands.length < 4) return (test) => test;
  const [operator, other] = [c.choose({ and: "&&", or: "||", xor: "!=" }), c.read(3, "pred")];
  return (test) => `(${test}) ${operator} ${other}`;
}

function select(c: Coder, type: string, condition: string): void {
  const [first, second, chooser] = [1, 2, 3].map((operand) => c.shadow(c.operand(operand)));
  // The shadow comes first, as the result may replace the condition.
  c.setShadow(c.operand(0), `either(${chooser}, ${condition} ? ${first} : ${second})`);
  c.write(0, type, `${condition} ? ${c.read(1, type)} : ${c.read(2, type)}`);
}

export const COMPARISONS: Handlers = {
  setp(c) {
    const [first, second = `!(${first})`] = compare(c, c.type());
    const combine = combiner(c);
    const [p, q] = c.items(0);
    if (!q) return c.write(p, "pred", combine(first!));
    c.lines.push(`{ const bool other = ${combine(second)};`);
    c.write(p, "pred", combine(first!));
    c.write(q, "pred", "other");
    c.lines.push("}");
  },
  set(c) {
    const result = c.type();
    const combine = combiner(c);
    const tests = compare(c, c.type());
    const truth = TRUE_VALUES[result.replace("x2", "")] ?? (tests.length === 2 ? "0xffff" : "0xffffffff");
    c.write(0, "u32", tests.map((test, lane) => `(${combine(test)} ? ${truth}u << ${lane * 16} : 0)`).join(" | "));
  },
  selp: (c) => select(c, c.type(), c.read(3, "pred")),
  slct(c) {
    const [type, tested] = [c.type(), c.type()];
    select(c, type, `${isFloat(tested) ? new FloatFormat(c, tested, c.has("ftz")).read(3) : c.read(3, tested)} >= 0`);
  },
};
