import type { Coder, Handler, Handlers } from "../coder";
import { RELATIONS } from "./comparisons";

const OPERATIONS = {
  vadd: "x + y",
  vsub: "x - y",
  vavrg: "(x + y + (x + y >= 0)) >> 1",
  vabsdiff: "absolute(x - y)",
  vmin: "smaller(x, y)",
  vmax: "larger(x, y)",
};

/** On each of the `parts` of two words. Selectors such as `.b3210` are not emulated. */
function simd(parts: number, operation: (c: Coder) => string, hasResultType: boolean): Handler {
  return (c) => {
    const result = hasResultType ? c.type() : "u32";
    const operands = [
      c.read(1, c.type()),
      c.read(2, c.type()),
      parts > 1 || c.step.operands[3] ? c.read(3, "u32") : "0",
    ];
    const options = [parts, c.has("sat"), c.has("add")];
    const apply = `[](s64 x, s64 y) -> s64 { return ${operation(c)}; }`;
    c.write(0, "u32", `forParts<${result}>(${[...operands, ...options, apply].join(", ")})`);
  };
}

export const VIDEO: Handlers = Object.fromEntries(
  [1, 2, 4].flatMap((parts): [string, Handler][] => {
    const suffix = parts > 1 ? parts : "";
    return [
      ...Object.entries(OPERATIONS).map(([name, value]): [string, Handler] => [
        `${name}${suffix}`,
        simd(parts, () => value, true),
      ]),
      [`vset${suffix}`, simd(parts, (c) => `x ${c.choose(RELATIONS)} y`, false)],
    ];
  }),
);
