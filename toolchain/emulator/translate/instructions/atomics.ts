import { bitsIn, type Coder, convert, type Handlers } from "../coder";
import { bytesOf, cppType, isFloat, unsignedOf } from "../types";
import { CACHE_HINTS, spaceOf, synchronise } from "./memory";

/** The new value, from the old one `a` and the operands `b` and `c`. */
const UPDATES = {
  add: "u64(a) + u64(b)",
  and: "a & b",
  or: "a | b",
  xor: "a ^ b",
  min: "smaller(a, b)",
  max: "larger(a, b)",
  inc: "a >= b ? 0 : a + 1",
  dec: "a == 0 || a > b ? b : a - 1",
  exch: "b",
  cas: "a == b ? c : a",
};

const addHalves = (format: string, lanes: number[]): string =>
  lanes
    .map(
      (at) => `narrow(widen(u16(a >> ${at}), ${format}) + widen(u16(b >> ${at}), ${format}), ${format}, rn) << ${at}`,
    )
    .join(" | ");

const FLOAT_SUMS: Record<string, string> = {
  // The third operand says whether the memory is global: only there are tiny values flushed.
  f32: "canonical(z ? flushed(flushed(a) + flushed(b)) : a + b)",
  f64: "a + b",
  f16: addHalves("kHalf", [0]),
  f16x2: addHalves("kHalf", [0, 16]),
  bf16: addHalves("kBrain", [0]),
  bf16x2: addHalves("kBrain", [0, 16]),
};

function atomic(c: Coder): void {
  const first = c.step.opcode === "atom" ? 1 : 0;
  const flags = synchronise(c);
  c.ignore(CACHE_HINTS);
  c.has("noftz");
  const name = c.take(...(Object.keys(UPDATES) as (keyof typeof UPDATES)[])) ?? c.refuse();
  const [space, type] = [spaceOf(c), c.type()];
  const value = isFloat(type) ? ((name === "add" ? FLOAT_SUMS[type] : undefined) ?? c.refuse()) : UPDATES[name];
  if (name === "exch") flags.push("overwrites");
  if (name === "exch" || name === "cas") flags.push("signals");

  const [held, bits, address] = [cppType(type), unsignedOf(type), c.address(first, space)];
  const [a, b, third] = ["x", "y", "z"].map((word) => convert(word, "u64", held));
  const result = convert(`${held}(${value})`, held, bits);
  const update = `[](u64 x, u64 y, u64 z) -> u64 { const ${held} a = ${a}, b = ${b}, c = ${third}; return ${result}; }`;
  const last = name === "cas" ? bitsIn(c, first + 2, type) : `windowOf(${address}) == globalWindow`;
  c.use(c.operand(first + 1), "atomic");
  const access = c.access(bytesOf(type), bytesOf(type), "atomic", flags);
  c.lines.push(`t->result = t->atomic(${address}, ${access}, ${update}, ${bitsIn(c, first + 1, type)}, ${last});`);
  if (!first) return;
  c.write(0, bits, "t->result");
  c.setShadow(c.operand(0), "0");
}

function mbarrier(c: Coder): void {
  const space = spaceOf(c);
  c.ignore(/^(b64|noComplete|release|acquire|relaxed|cta)$/);
  const access = (...flags: string[]): string => c.access(8, 8, "atomic", flags);
  const arrive = (drops: boolean) => (): void => {
    const [address, count] = [c.address(1, space), c.step.operands[2] ? c.read(2, "u32") : "1"];
    c.lines.push(
      `t->fence(Scope::block); t->result = t->atomic(${address}, ${access()}, mbarrier::arrive, ${count}, ${drops});`,
    );
    c.write(0, "u64", "t->result");
  };
  const test = (): void => {
    const phase = c.has("parity") ? c.read(2, "u32") : `${c.read(2, "u64")} >> 63`;
    c.write(0, "pred", `mbarrier::hasPassed(t->load8(${c.address(1, space)}, ${access()}), ${phase})`);
  };
  c.choose<() => unknown>({
    init: () =>
      c.lines.push(
        `t->atomic(${c.address(0, space)}, ${access("overwrites")}, mbarrier::init, ${c.read(1, "u32")}, 0);`,
      ),
    inval: () => c.lines.push(`t->store8(${c.address(0, space)}, ${access()}, 0, 0);`),
    arrive: arrive(false),
    arrive_drop: arrive(true),
    test_wait: test,
    try_wait: test,
    pending_count: () => c.write(0, "u32", `mbarrier::pendingOf(${c.read(1, "u64")})`),
  })();
}

function fence(c: Coder): void {
  c.ignore(/^(sc|acq_rel|acquire|release)$/);
  c.lines.push(`t->fence(Scope::${c.choose({ cta: "block", gl: "device", gpu: "device", sys: "device" })});`);
}

export const ATOMICS: Handlers = { atom: atomic, red: atomic, mbarrier, membar: fence, fence };
