import { ATOMICS, FORMS, PRODUCTS } from "./forms.mjs";

const ROWS_PER_KERNEL = 100;
const TYPE = /^([bsu](8|16|32|64)|b?f16(x2)?|t?f32|f64)$/;

function expand(patterns) {
  return patterns.split(" ").flatMap((pattern) => {
    const found = /\{(.*?)\}/.exec(pattern);
    return found ? found[1].split(",").flatMap((choice) => expand(pattern.replace(found[0], choice))) : [pattern];
  });
}

const bitsOf = (type) => (/64/.test(type) ? 64 : /(8|16)$/.test(type) ? 16 : 32);
const poolOf = (type) => (/^[bsu]\d|^p$/.test(type) ? `i${bitsOf(type)}` : type);
const HELD = { 16: ["unsigned short", "h"], 32: ["unsigned", "r"], 64: ["u64", "l"] };

/** One row: inline PTX whose results are folded into one number. */
function row(name, text, results, operands, address) {
  const outputs = results.map((type, i) => `"=${HELD[bitsOf(type)][1]}"(r${i})`);
  const inputs = operands.map(
    (type, slot) => `"${HELD[bitsOf(type)][1]}"((${HELD[bitsOf(type)][0]})${poolOf(type)}_${slot})`,
  );
  if (address) inputs.push(`"l"(${address})`);
  const declared = results.map((type, i) => `${HELD[bitsOf(type)][0]} r${i};`).join(" ");
  const folded = results
    .map((_, i) => `r${i}`)
    .reduce((all, next) => `(u64(${all}) << 32 | u64(${all}) >> 32) ^ ${next}`);
  const code = `{ ${declared} asm volatile("${text}" : ${outputs} : ${inputs} : "memory"); mine[ROW * kThreads] = ${folded}; }`;
  return {
    name,
    code,
    loads: operands.map((type, slot) => `const u64 ${poolOf(type)}_${slot} = OPERAND(${poolOf(type)}, ${slot});`),
  };
}

function formRow(form, signature, given) {
  const named = form.split(".").filter((word) => TYPE.test(word));
  const last = named.at(-1);
  const aliases = { T: last, D: named[0], W: last?.replace(/\d+/, (bits) => bits * 2) };
  const types = signature.split(" ").map((type) => aliases[type] ?? type);
  let text = (given ?? `@ ${types.map((_, i) => `%${i}`).join(", ")};`)
    .replace("@ ", `${form} `)
    .replaceAll("$T", last);
  types.forEach((type, i) => {
    if (type !== "p") return;
    const inner = text.replaceAll(`%${i}`, `p${i}`);
    text = i
      ? `{ .reg .pred p${i}; setp.lt.s32 p${i}, %${i}, 0; ${inner} }`
      : `{ .reg .pred p0; ${inner} selp.u32 %0, 1, 0, p0; }`;
  });
  return row(given ? `${form} (${signature})` : form, text, types.slice(0, 1), types.slice(1));
}

function atomicRow(form, operands, space) {
  const type = form.split(".").at(-1);
  const bits = `b${bitsOf(type)}`;
  const at = `[%${operands + 2}]`;
  const text = `st.${bits} ${at}, %1; atom.${form} %0, ${at}, ${operands === 2 ? "%2, %3" : "%2"}; ld.${bits} %0, ${at};`;
  const word = space === "shared" ? "words + threadIdx.x" : "mine + kThreads * ROW";
  return row(`atom.${form} (${space})`, text, [type], Array(operands + 1).fill(type), word);
}

function productRow(form, pools, counts) {
  const [factor, addend] = pools.split(" ");
  let next = 0;
  const lists = counts.map((count) => `{${Array.from({ length: count }, () => `%${next++}`).join(", ")}}`);
  const operands = [...Array(counts[1] + counts[2]).fill(factor), ...Array(counts[3]).fill(addend)];
  return row(`mma.${form}`, `mma.sync.aligned.${form} ${lists.join(", ")};`, Array(counts[0]).fill(addend), operands);
}

function formRows() {
  return FORMS.flatMap(([forms, signature, text]) => expand(forms).map((form) => formRow(form, signature, text)));
}

/** The CUDA program that prints a row for each form. */
export function instructionsProgram() {
  const rows = [
    ...formRows(),
    ...ATOMICS.flatMap(([forms, count]) =>
      expand(forms).flatMap((form) => ["global", "shared"].map((space) => atomicRow(form, count, space))),
    ),
    ...PRODUCTS.flatMap(([forms, pools, counts]) => expand(forms).map((form) => productRow(form, pools, counts))),
  ];
  const kernels = [];
  const calls = [];
  for (let first = 0; first < rows.length; first += ROWS_PER_KERNEL) {
    const part = rows.slice(first, first + ROWS_PER_KERNEL);
    const body = [
      ...new Set(part.flatMap(({ loads }) => loads)),
      "u64* mine = &RESULT(0);",
      ...part.map(({ code }, index) => code.replaceAll("ROW", index)),
    ];
    kernels.push(`__global__ void from${first}(const u64* in, u64* out) {\n${body.join("\n")}\n}`);
    calls.push(`printRows({${part.map(({ name }) => `"${name}"`)}}, from${first});`);
  }
  return [
    '#include "rows.h"',
    "__shared__ u64 words[32];",
    ...kernels,
    "int main() {",
    ...calls,
    "cudaFree((void*)operands());",
    "}\n",
  ].join("\n");
}
