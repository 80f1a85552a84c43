// Writes folded.tsv: what NVIDIA's assembler makes of each form when its operands are constants. That is a second
// opinion which needs no GPU. It needs g++, ptxas and nvdisasm.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { formRows } from "./program.mjs";
import { hashOf, numberOf, toleranceOf } from "./recording.mjs";

const [SLOTS, THREADS] = [24, 1024];
// Never folded; and folded before it is fused, unlike on a GPU.
const LEFT_OUT = /^(shfl|vote|match|redux|movm|v[a-z]+[24]?\.|fns|(div|rcp|sqrt)\.r|(add|sub)\.f\d+ )/;

const here = (name) => fileURLToPath(new URL(name, import.meta.url));
const cwd = mkdtempSync(path.join(os.tmpdir(), "warpwise-record-"));
const run = (file, args, input) => execFileSync(file, args, { cwd, input, maxBuffer: 1 << 28 });

const dump = "#include <cstdio>\nint main() { for (u64 value : allOperands()) std::fwrite(&value, 8, 1, stdout); }";
run("g++", ["-include", here("operands.h"), "-xc++", "-", "-o", "operands"], dump);
const operands = run(path.join(cwd, "operands"), []);
const pools = /enum Pool \{ (.*) \}/.exec(readFileSync(here("operands.h"), "utf8"))[1].split(", ");
const operandOf = (pool, slot, thread) =>
  operands.readBigUInt64LE(((pools.indexOf(pool) * SLOTS + slot) * THREADS + thread) * 8);

/** Each edge value once as the first operand, with a different second one for each row; and four random cases. */
const threadsOf = (index) => [
  ...Array.from({ length: 24 }, (_, edge) => edge + 24 * ((edge * 7 + index) % 24)),
  ...[0, 1, 2, 3].map((step) => 576 + ((index + step * 100) % 448)),
];

function kernelOf(row, index) {
  const cases = threadsOf(index).map((thread) => {
    const given = row.operands.map(
      ({ pool, bits }, slot) =>
        `.reg .b${bits} o${slot + 1}; mov.b${bits} o${slot + 1}, ${BigInt.asUintN(bits, operandOf(pool, slot, thread))};`,
    );
    const split = {
      16: "cvt.u32.u16 low, o0; mov.b32 high, 0;",
      32: "mov.b32 low, o0; mov.b32 high, 0;",
      64: "mov.b64 {low, high}, o0;",
    };
    const store = `st.volatile.global.b32 [out+${thread * 8}], low; st.volatile.global.b32 [out+${thread * 8 + 4}], high;`;
    return `{ .reg .b${row.result.bits} o0; ${given.join(" ")} ${row.text.replace(/%(\d+)/g, "o$1")} ${split[row.result.bits]} ${store} }`;
  });
  return `.entry k${index}(.param .u64 to) { .reg .b64 out; .reg .b32 low, high; ld.param.u64 out, [to];\n${cases.join("\n")}\nret; }`;
}

/** The constants that a kernel's machine code stores, by offset. */
function storedBy(listing) {
  const [registers, stored] = [new Map(), new Map()];
  const valueOf = (text) =>
    text === "RZ"
      ? 0n
      : /^-?0x/.test(text)
        ? BigInt.asUintN(32, BigInt(text.replace("-", "")) * (text[0] === "-" ? -1n : 1n))
        : registers.get(text);
  for (const [, guard, opcode, rest] of listing.replaceAll(".reuse", "").matchAll(/\*\/\s+(@\S+ )?(\S+) (.*?) ;/g)) {
    const [first, ...others] = rest.split(", ");
    if (opcode.startsWith("STG")) stored.set(Number(/\+(0x\w+)/.exec(first)?.[1] ?? 0), valueOf(others[0]));
    else if (!guard && /^(IMAD\.)?MOV/.test(opcode)) registers.set(first, valueOf(others.at(-1)));
    else if (opcode.startsWith("CALL")) registers.clear();
    else for (const written of [first, others[0], `R${Number(first.slice(1)) + 1}`]) registers.delete(written);
  }
  return stored;
}

/** PTX leaves open which NaN an instruction gives. */
function holdsNaN(type, value) {
  const halves = [value & 0xffffn, value >> 16n];
  if (/^b?f16/.test(type)) return halves.some((half) => (half & 0x7fffn) > (type[0] === "b" ? 0x7f80n : 0x7c00n));
  return /f(32|64)/.test(type) && Number.isNaN(numberOf(value.toString(16), type.replace("t", "")));
}

const rows = formRows().filter(({ name }) => !LEFT_OUT.test(name) && !toleranceOf(name));
writeFileSync(
  path.join(cwd, "all.ptx"),
  [".version 8.0", ".target sm_80", ".address_size 64", ...rows.map(kernelOf)].join("\n"),
);
run("ptxas", ["-O1", "-arch=sm_80", "all.ptx", "-o", "all.cubin"]);
const listings = run("nvdisasm", ["-c", "all.cubin"])
  .toString()
  .split(/^\s*\.text\.k/m)
  .slice(1);
const lines = listings
  .toSorted((a, b) => parseInt(a) - parseInt(b))
  .flatMap((listing, index) => {
    const stored = storedBy(listing);
    const known = threadsOf(index).flatMap((thread) => {
      const [low, high] = [stored.get(thread * 8), stored.get(thread * 8 + 4)];
      const isKnown =
        low !== undefined && high !== undefined && !holdsNaN(rows[index].result.type, (high << 32n) | low);
      return isKnown ? [{ thread, hex: ((high << 32n) | low).toString(16) }] : [];
    });
    return known.length
      ? [`${rows[index].name}\t${hashOf(known.map(({ hex }) => hex))} ${known.map(({ thread }) => thread).join(" ")}\n`]
      : [];
  });
writeFileSync(here("folded.tsv"), lines.join(""));
rmSync(cwd, { recursive: true });
