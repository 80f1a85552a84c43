import { bitsIn, type Coder, type Handlers } from "../coder";
import { bytesOf, cppType, isFloat, unsignedOf } from "../types";
import { FloatFormat, roundingOf } from "./float-formats";
import { spaceOf } from "./memory";

function move(c: Coder): void {
  const length = c.take("v2", "v4");
  const type = c.type();
  const [targets, sources] = [c.items(0), c.items(1)];
  const bits = (bytesOf(type) * 8) / Math.max(targets.length, sources.length);
  if (length) targets.forEach((target, lane) => c.write(target, type, c.read(sources[lane], type)));
  else if (targets.length === 1 && sources.length === 1) c.write(targets[0], type, c.read(sources[0], type));
  else if (![8, 16, 32].includes(bits)) c.refuse();
  else if (sources.length > 1) {
    c.write(
      0,
      unsignedOf(type),
      sources.map((part, index) => `u64(${c.read(part, `u${bits}`)}) << ${index * bits}`).join(" | "),
    );
    c.shadowIfAll(sources);
  } else {
    c.lines.push(`{ const u64 whole = ${bitsIn(c, 1, type)};`);
    targets.forEach((part, index) => c.write(part, `u${bits}`, `whole >> ${index * bits}`));
    c.lines.push("}");
  }
}

/** `cvt.pack.sat`: two saturated integers side by side, above which come the low bits of a third. */
function pack(c: Coder): void {
  const narrow = c.take("u16", "s16", "u8", "s8", "u4", "s4", "u2", "s2") ?? c.refuse();
  c.ignore(/^(sat|s32|b32)$/);
  const bits = Number(narrow.slice(1));
  const [low, high] = narrow[0] === "s" ? [-(2 ** (bits - 1)), 2 ** (bits - 1) - 1] : [0, 2 ** bits - 1];
  const [a, b] = c.sources("s32", 2).map((x) => `(u32(larger(${low}, smaller(${high}, ${x}))) & ${2 ** bits - 1})`);
  c.write(0, "u32", `${a} << ${bits} | ${b}${bits < 16 ? ` | ${c.read(3, "u32")} << ${2 * bits}` : ""}`);
}

function convert(c: Coder): void {
  if (c.has("pack")) return pack(c);
  const [to, from] = [c.type(), c.type()];
  const [flushes, saturates] = [c.has("ftz"), c.has("sat")];
  if (!isFloat(to) && !isFloat(from))
    return c.write(0, to, saturates ? `saturate<${cppType(to)}>(${c.read(1, from)})` : c.read(1, from));
  if (to === "tf32") return c.write(0, to, `toTensor(${c.read(1, "f32")}, ${c.take("rna", "rn", "rz") ?? c.refuse()})`);

  const [whole, rounding, rectifies] = [c.take("rni", "rzi", "rmi", "rpi"), roundingOf(c), c.has("relu")];
  const exact = (operand: number): string => {
    let value: string;
    if (isFloat(from)) value = `double(${new FloatFormat(c, from, flushes && from === "f32").read(operand)})`;
    else if (bytesOf(from) < 8) value = `double(${c.read(operand, from)})`;
    else
      value =
        to === "f64"
          ? `integerToDouble(${c.read(operand, from)}, ${rounding})`
          : `stickyDouble(${c.read(operand, from)})`;
    // C++ cuts towards zero by itself.
    if (whole && (isFloat(to) || whole !== "rzi")) value = `roundToWhole(${value}, ${whole.slice(0, 2)})`;
    return !isFloat(to) ? value : saturates ? `clampedToUnit(${value})` : rectifies ? `rectified(${value})` : value;
  };
  if (!isFloat(to)) return c.write(0, to, `toInteger<${cppType(to)}>(${exact(1)}, ${from === "f64"})`);
  if (from === "f64" && to === "f32" && rounding === "rn" && !flushes) return c.write(0, to, exact(1));
  const format = new FloatFormat(c, to, flushes && to === "f32");
  if (from === "f64" && to !== "f64") return format.write([format.fromDouble(exact(1), rounding)]);
  format.write(format.lanes.map((lane) => format.finish(format.round(exact(format.lanes.length - lane), rounding))));
}

const WINDOWS = {
  global: "globalWindow",
  const: "globalWindow",
  shared: "sharedWindow",
  local: "localWindow",
  param: "parameterWindow",
};

export const CONVERSIONS: Handlers = {
  mov: move,
  cvt: convert,
  // Only shared memory has addresses of its own.
  cvta(c) {
    const [isToSpace, space, type] = [c.has("to"), spaceOf(c), c.type()];
    const address = c.read(1, type);
    if (space !== "shared") c.write(0, type, address);
    else c.write(0, type, isToSpace ? `u32(${address})` : `baseOf(sharedWindow) + u32(${address})`);
  },
  isspacep(c) {
    const [space, address] = [spaceOf(c) ?? c.refuse(), c.read(1, "u64")];
    const isConstant =
      space === "const" || space === "global" ? ` && t->isConstant(${address}) == ${space === "const"}` : "";
    c.write(0, "pred", `windowOf(${address}) == ${WINDOWS[space]}${isConstant}`);
  },
};
