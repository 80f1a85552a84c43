import { bitsIn, type Coder, type Handlers } from "../coder";
import { parameterOf, type Value } from "../routine";
import { keepsLockstep } from "../traits";
import { bytesOf, cppType, isFloat, unsignedOf } from "../types";

type Space = "global" | "shared" | "local" | "const" | "param";

/** Hints to the caches, which change no result. */
export const CACHE_HINTS = /^(nc|ca|cg|cs|lu|wb|wt|weak|L[12](::.*)?)$/;

export function spaceOf(c: Coder): Space | undefined {
  const word = c.takeIf((candidate) => /^(global|local|const|shared(::cta)?|param(::\w+)?)$/.test(candidate));
  return word?.split(":")[0] as Space | undefined;
}

/** Writes the fence that `.release` implies, and gives the flags for the scope. */
export function synchronise(c: Coder): string[] {
  const scope = c.take("cta", "gpu", "sys") ?? "gpu";
  if (c.take("release", "acq_rel")) c.lines.push(`t->fence(Scope::${scope === "cta" ? "block" : "device"});`);
  c.ignore(/^(relaxed|acquire)$/);
  return { cta: ["blockScope"], gpu: [], sys: ["systemScope"] }[scope];
}

interface Transfer {
  type: string;
  /** The type in which the bits move: signed only where a load must extend them. */
  carrier: string;
  width: number;
  values: Value[];
  space: Space | undefined;
  base: Value;
  offset: bigint;
  access: () => string;
}

function transferOf(c: Coder, valueAt: number, addressAt: number): Transfer {
  if (keepsLockstep(c.step)) c.converge();
  const isStrong = c.modifiers.some((word) => ["relaxed", "acquire", "release"].includes(word));
  const isVolatile = c.take("volatile", "mmio", "cv") !== undefined;
  const order = isStrong
    ? "atomic"
    : isVolatile
      ? "isVolatile"
      : c.around.facts.tentative.has(c.step)
        ? "tentative"
        : "plain";
  const flags = synchronise(c);
  if (isVolatile) flags.push("signals");
  if (c.around.facts.halves.has(c.step)) flags.push("halfOfPair");
  const stored = c.around.facts.stores.get(c.step);
  if (stored) flags.push(stored);
  c.ignore(CACHE_HINTS);
  c.take("v2", "v4", "v8");
  const [space, type, address, values] = [spaceOf(c), c.type(), c.operand(addressAt), c.items(valueAt)];
  const width = bytesOf(type);
  if (address.kind !== "address" || !values.length || width * values.length > 32) c.refuse();
  const { base } = address;
  const offset = address.offset + ("offset" in base ? base.offset : 0n);
  const carrier = isFloat(type) ? unsignedOf(type) : type;
  return {
    type,
    carrier,
    width,
    values,
    space,
    base,
    offset,
    access: () => c.access(width * values.length, width, order, flags),
  };
}

/** Where a transfer lies in the routine's frame, if that is fixed and inside it. */
function placeInFrame(c: Coder, { base, offset, width, values }: Transfer): ((lane: number) => string) | undefined {
  const object = base.kind === "local" ? c.around.routine.locals[base.object] : undefined;
  if (!object || offset < 0 || Number(offset) + width * values.length > object.bytes) return undefined;
  return (lane) => `frame.offset + ${object.offset + Number(offset) + lane * width}`;
}

/** Where each lane lies in a parameter of `bytes`. */
function placeInParameter(c: Coder, { offset, width, values }: Transfer, bytes: number): (lane: number) => number {
  if (offset < 0 || Number(offset) + width * values.length > bytes) c.refuse();
  return (lane) => Number(offset) + lane * width;
}

function load(c: Coder): void {
  const transfer = transferOf(c, 0, 1);
  const { carrier, width, values, space, base } = transfer;
  const bits = unsignedOf(carrier);
  const receive = (source: (lane: number) => [value: string, shadow: string]): void =>
    values.forEach((target, lane) => {
      const [value, shadow] = source(lane);
      c.write(target, carrier, value);
      c.setShadow(target, shadow);
    });
  const fromBlob = (name: string, at: number): [string, string] => [
    `peek<${bits}>(${name}.bytes + ${at})`,
    `shadowOf<${bits}>(${name}.shadows + ${at})`,
  ];

  const parameter = parameterOf(c.step);
  if (parameter) {
    const at = placeInParameter(c, transfer, parameter.bytes);
    const shadow = c.shadow([parameter]);
    return receive((lane) =>
      parameter.isBlob ? fromBlob(parameter.name, at(lane)) : [`${parameter.name} >> ${at(lane) * 8}`, shadow],
    );
  }
  if (base.kind === "kernelParameter") {
    const last = c.around.routine.layout.at(-1)!;
    const at = placeInParameter(c, transfer, last.offset + last.bytes + 16);
    return receive((lane) => [`peek<${bits}>(t->view->parameters + ${at(lane)})`, "0"]);
  }
  const inFrame = placeInFrame(c, transfer);
  const access = transfer.access();
  if (inFrame) {
    const loads = values.map((_, lane) => `v${lane} = loadLocal<${width}>(t, ${inFrame(lane)}, ${access})`);
    c.lines.push(`{ const Loaded ${loads.join(", ")};`);
    receive((lane) => [`v${lane}.value`, `v${lane}.shadow`]);
  } else if (values.length === 1) {
    const address = c.address(1, space);
    const { calls, sites } = c.around.program;
    const isHot = calls.mayReachShared(c.around.routine) && !sites.isLibrary(c.step.site) && space !== "global";
    // As its own type, a float goes straight to the registers that compute with it.
    const held = ["f32", "f64"].includes(transfer.type) ? transfer.type : carrier;
    const source = `load<${cppType(held)}>(t, ${isHot ? "shared, " : ""}${address}, ${access}, shadow)`;
    c.lines.push(`{ u32 shadow; const auto v = ${source};`);
    c.write(values[0], held, "v");
    c.setShadow(values[0], "shadow");
  } else {
    const address = c.address(1, space);
    c.lines.push(`{ Blob<${width * values.length}> v; t->loadVector(${address}, ${access}, v.bytes, v.shadows);`);
    receive((lane) => fromBlob("v", lane * width));
  }
  c.lines.push("}");
}

function store(c: Coder): void {
  const transfer = transferOf(c, 1, 0);
  const { type, width, values, space } = transfer;
  const parts = values.map((value) => ({ bits: bitsIn(c, value, type), shadow: c.shadow(value) }));
  const toBlob = (name: string, at: (lane: number) => number): string[] =>
    parts.map(({ bits, shadow }, lane) => `put<${unsignedOf(type)}>(${name}, ${at(lane)}, ${bits}, ${shadow});`);
  c.hasSetShadows = true;

  const parameter = parameterOf(c.step);
  const inFrame = placeInFrame(c, transfer);
  if (parameter?.isBlob) c.lines.push(...toBlob(parameter.name, placeInParameter(c, transfer, parameter.bytes)));
  else if (parameter) {
    const at = placeInParameter(c, transfer, parameter.bytes);
    const merged = parts.map(({ bits }, lane) => `u64(${bits}) << ${at(lane) * 8}`).join(" | ");
    c.lines.push(`${parameter.name} ${at(0) ? "|=" : "="} ${merged};`);
    c.setShadow([parameter], c.shadow(c.operand(1)));
  } else if (inFrame)
    c.lines.push(
      ...parts.map(
        ({ bits, shadow }, lane) => `storeLocal<${unsignedOf(type)}>(t, ${inFrame(lane)}, ${bits}, ${shadow});`,
      ),
    );
  else {
    const target = `${c.address(0, space)}, ${transfer.access()}`;
    if (parts.length === 1) c.lines.push(`t->store${width}(${target}, ${parts[0]!.bits}, ${parts[0]!.shadow});`);
    else
      c.lines.push(
        `{ Blob<${width * parts.length}> v;`,
        ...toBlob("v", (lane) => lane * width),
        `t->storeVector(${target}, v.bytes, v.shadows); }`,
      );
  }
}

function copyAsync(c: Coder): void {
  if (!c.has("async")) c.refuse();
  if (c.has("commit_group")) c.lines.push("t->commitCopies();");
  else if (c.has("wait_group")) c.lines.push(`t->awaitCopies(${c.read(0, "u32")});`);
  else if (c.has("wait_all")) c.lines.push("t->commitCopies(); t->awaitCopies(0);");
  else if (c.has("mbarrier") && c.has("arrive")) {
    // The copies finish now, so the arrival that would be added for them and then made comes to nothing.
    c.ignore(/^b64$/);
    const address = c.address(0, spaceOf(c));
    c.lines.push("t->commitCopies(); t->awaitCopies(0); t->fence(Scope::block);");
    if (c.has("noinc")) c.lines.push(`t->atomic(${address}, ${c.access(8, 8, "atomic")}, mbarrier::arrive, 1, 0);`);
  } else {
    const hasPolicy = c.modifiers.includes("L2::cache_hint");
    c.ignore(CACHE_HINTS);
    const [to, from, size] = [c.address(0, spaceOf(c)), c.address(1, spaceOf(c)), c.operand(2)];
    if (size.kind !== "integer" || ![4n, 8n, 16n].includes(size.value)) c.refuse();
    const bytes = Number(size.value);
    const limit = c.step.operands.length > (hasPolicy ? 4 : 3) ? c.operand(3) : size;
    const skips = limit.kind === "register" && limit.register.type === "bool";
    const read = skips ? `${c.read(limit, "pred")} ? 0 : ${bytes}` : c.read(limit, "u32");
    c.lines.push(`t->copyAsync(${to}, ${c.access(bytes, bytes)}, ${from}, ${c.access(bytes, bytes)}, ${read});`);
  }
}

const hint = (c: Coder): void => c.ignore(/./);

export const MEMORY: Handlers = {
  ld: load,
  ldu: load,
  st: store,
  cp: copyAsync,
  alloca(c) {
    const type = c.type();
    c.use(c.operand(1), "address");
    c.lines.push(`{ const LocalObject taken{0, u32(smaller(${c.read(1, "u64")}, u64(1) << 31))};`);
    c.write(0, type, `localAddress(t->enter(&taken, 1, ${c.step.site}).firstObject)`);
    c.lines.push("}");
  },
  prefetch: hint,
  prefetchu: hint,
  applypriority: hint,
  discard: hint,
  createpolicy(c) {
    hint(c);
    c.write(0, "u64", "0");
  },
  /** The translator's own: copies a parameter to its place in the frame. */
  home(c: Coder) {
    const [place, parameter] = [c.operand(1), c.operand(2)];
    if (place.kind !== "local" || parameter.kind !== "register") c.refuse();
    const { name, isBlob } = parameter.register;
    const value = isBlob ? name : `${name}, ${c.shadow(parameter)}`;
    c.lines.push(`storeLocal(t, frame.offset + ${c.around.routine.locals[place.object]!.offset}, ${value});`);
  },
};
