import { bitsIn, type Coder, type Handlers, itemsOf } from "../coder";
import type { Value } from "../routine";
import { bytesOf } from "../types";
import { CACHE_HINTS } from "./memory";

const GEOMETRIES = {
  "1d": { name: "line", axes: 1, isLayered: false },
  "2d": { name: "plane", axes: 2, isLayered: false },
  "3d": { name: "volume", axes: 3, isLayered: false },
  a1d: { name: "lines", axes: 1, isLayered: true },
  a2d: { name: "planes", axes: 2, isLayered: true },
  cube: { name: "cube", axes: 3, isLayered: false },
  acube: { name: "cubes", axes: 3, isLayered: true },
};

/** `[handle, {coordinates}]`. The coordinates come as the layer, x, y and z. */
function imageAt(c: Coder, operand: number, type: string): { handle: string; geometry: string; coordinates: string[] } {
  const { name, axes, isLayered } = c.choose(GEOMETRIES);
  const address = c.operand(operand);
  if (address.kind !== "address" || address.rest.length !== 1) c.refuse();
  const given = [...itemsOf(address.rest[0]!)];
  const layer = isLayered ? c.read(given.shift(), "u32") : "0";
  return {
    handle: c.read(address.base, "u64"),
    geometry: `Geometry::${name}`,
    coordinates: [layer, ...triple(c, given.slice(0, axes), type)],
  };
}

function triple(c: Coder, values: Value[], type: string): string[] {
  return [0, 1, 2].map((axis) => (values[axis] ? bitsIn(c, values[axis], type) : "0"));
}

function sample(c: Coder): void {
  const gathers = c.step.opcode === "tld4" ? c.choose({ r: 0, g: 1, b: 2, a: 3 }) : -1;
  const level = c.take("base", "level", "grad") ?? "base";
  if (!c.has("v4") || bytesOf(c.type()) !== 4) c.refuse();
  const type = c.type();
  // Further operands would be offsets or a depth to compare.
  if (c.step.operands.length !== { base: 2, level: 3, grad: 4 }[level]) c.refuse();
  const { handle, geometry, coordinates } = imageAt(c, 1, type);
  if (level === "level") coordinates.push(bitsIn(c, 2, type));
  if (level === "grad") coordinates.push("0", ...triple(c, c.items(2), "f32"), ...triple(c, c.items(3), "f32"));
  const sampling = `{${geometry}, ${type !== "f32"}, Sampling::${{ base: "base", level: "given", grad: "gradients" }[level]}, ${gathers}}`;
  c.lines.push(`{ const u32 at[11] = {${coordinates.join(", ")}}; u32 texel[4];`);
  c.lines.push(`t->sample(${handle}, ${c.access(4, 4)}, ${sampling}, at, texel);`);
  const [channels, isResident] = c.operand(0).kind === "pair" ? c.items(0) : [c.operand(0)];
  itemsOf(channels!)
    .slice(0, 4)
    .forEach((channel, index) => c.write(channel, "u32", `texel[${index}]`));
  c.write(isResident, "pred", "true");
  c.lines.push("}");
}

/** Opens a block in which `address` is the place in the surface, or 0, and `v` has room for the values. */
function openSurface(c: Coder, operand: number, values: Value[]): { type: string; access: string } {
  if (!c.has("b") || values.length > 4) c.refuse();
  c.ignore(CACHE_HINTS);
  c.take("v2", "v4");
  const [type, outside] = [c.type(), c.take("trap", "clamp", "zero") ?? c.refuse()];
  const { handle, geometry, coordinates } = imageAt(c, operand, "u32");
  const access = c.access(bytesOf(type) * values.length, bytesOf(type));
  c.lines.push(`{ Blob<32> v{}; const s32 at[] = {${coordinates.map((value) => `s32(${value})`).join(", ")}};`);
  c.lines.push(`const u64 address = t->surfaceAddress(${handle}, ${access}, ${geometry}, Outside::${outside}, at);`);
  return { type, access };
}

function measure(c: Coder): void {
  const [axis, address] = [c.choose({ width: 0, height: 1, depth: 2, array_size: 2 }), c.operand(1)];
  if (address.kind !== "address") c.refuse();
  c.write(0, c.type(), `t->measureImage(${c.read(address.base, "u64")}, ${c.step.site}, ${axis})`);
}

export const IMAGES: Handlers = {
  tex: sample,
  tld4: sample,
  txq: measure,
  suq: measure,
  suld(c) {
    const { type, access } = openSurface(c, 1, c.items(0));
    c.lines.push(`if (address) t->loadVector(address, ${access}, v.bytes, v.shadows);`);
    c.items(0).forEach((value, lane) =>
      c.write(value, `u${bytesOf(type) * 8}`, `peek<u64>(v.bytes + ${lane * bytesOf(type)})`),
    );
    c.lines.push("}");
  },
  sust(c) {
    const { type, access } = openSurface(c, 0, c.items(1));
    c.items(1).forEach((value, lane) =>
      c.lines.push(`poke(v.bytes + ${lane * bytesOf(type)}, ${bitsIn(c, value, type)});`),
    );
    c.lines.push(`if (address) t->storeVector(address, ${access}, v.bytes, v.shadows); }`);
  },
};
