import type { Coder, Handlers } from "../coder";
import type { Value } from "../routine";
import { spaceOf } from "./memory";

const ELEMENTS = ["f16", "bf16", "tf32", "f32", "f64", "s32", "s8", "u8", "s4", "u4", "b1"];
/** `kFragmentWords` in collectives.h. */
const FRAGMENT_WORDS = 24;

interface Fragment {
  role: "a" | "b" | "accumulator";
  element: string;
  values: Value[];
}

interface Operation {
  kind: string;
  shape: number[];
  isTransposed?: boolean;
  /** `d`, `a`, `b` and `c`. */
  fragments: Fragment[];
  inputs: Fragment[];
  hasResult: boolean;
  address?: string;
  stride?: string;
}

const wordsOf = ({ element }: Fragment): number => (element === "f64" ? 2 : 1);
const carrierOf = (fragment: Fragment): string => `u${32 * wordsOf(fragment)}`;

function run(c: Coder, { kind, shape, isTransposed, fragments, inputs, hasResult, address, stride }: Operation): void {
  const size = (fragment: Fragment): number => fragment.values.length * wordsOf(fragment);
  if (fragments.reduce((sum, fragment) => sum + size(fragment), -size(fragments[0]!)) > FRAGMENT_WORDS) c.refuse();
  if (fragments.some((fragment) => !size(fragment) || size(fragment) > 8)) c.refuse();
  let word = 0;
  for (const input of inputs)
    for (const value of input.values) {
      c.lines.push(`poke(t->fragments + ${word}, ${c.read(value, carrierOf(input))});`);
      word += wordsOf(input);
    }
  const described = fragments.map(
    (fragment) => `{Fragment::${fragment.role}, Element::${fragment.element}, ${size(fragment)}}`,
  );
  const operation = [`MatrixOperation::${kind}`, ...shape, Boolean(isTransposed), ...described].join(", ");
  const bytes = kind === "loadTiles" ? 16 : 4;
  c.lines.push(`{ static const MatrixOperation operation = {${operation}};`);
  c.lines.push(`t->meetForMatrix(operation, ${c.access(bytes, bytes)}, ${address ?? 0}, ${stride ?? 0}); }`);
  c.wait();
  const result = fragments[0]!;
  if (!hasResult) return;
  result.values.forEach((value, index) =>
    c.write(value, carrierOf(result), `peek<${carrierOf(result)}>(t->fragments + ${index * wordsOf(result)})`),
  );
  c.setShadow(c.operand(0), "0");
}

function shapeOf(c: Coder): number[] {
  c.ignore(/^(sync|aligned)$/);
  const [m, n, k = 8] = (c.takeIf((word) => /^m\d\d?n\d\d?(k\d{1,3})?$/.test(word)) ?? c.refuse())
    .match(/\d+/g)!
    .map(Number);
  return [m, n].every((extent) => [8, 16, 32].includes(extent!)) && k >= 4 && k <= 256 ? [m!, n!, k] : c.refuse();
}

function multiply(c: Coder): void {
  const shape = shapeOf(c);
  const types: string[] = [];
  for (let type = c.take(...ELEMENTS); type; type = c.take(...ELEMENTS)) types.push(type);
  // wmma on halves names only the types of d and c.
  if (types.length === 2) types.splice(1, 0, "f16", "f16");
  // Volta's m8n8k4 on halves is four products at once, with another layout.
  if (types.length !== 4 || (shape[2] === 4 && types[1] === "f16")) c.refuse();
  c.ignore(/^(row|col|rn|and|popc)$/);
  const kind = c.has("xor") ? "multiplyXor" : c.has("satfinite") ? "multiplySaturating" : "multiply";
  const roles = ["accumulator", "a", "b", "accumulator"] as const;
  const fragments = roles.map((role, index) => ({ role, element: types[index]!, values: c.items(index) }));
  run(c, { kind, shape, fragments, inputs: fragments.slice(1), hasResult: true });
}

function transfer(c: Coder, kind: "load" | "store"): void {
  const role = c.choose<Fragment["role"]>({ a: "a", b: "b", c: "accumulator", d: "accumulator" });
  const shape = shapeOf(c);
  const isTransposed = c.choose({ row: false, col: true });
  const fragment = { role, element: c.take(...ELEMENTS) ?? c.refuse(), values: c.items(kind === "load" ? 0 : 1) };
  const address = c.address(kind === "load" ? 1 : 0, spaceOf(c));
  const [m, n, k] = shape;
  const [rows, columns] = { a: [m, k], b: [k, n], accumulator: [m, n] }[role];
  const stride = c.step.operands[2] ? c.read(2, "u32") : `${isTransposed ? rows : columns}`;
  const inputs = kind === "store" ? [fragment] : [];
  run(c, { kind, shape, isTransposed, fragments: [fragment], inputs, hasResult: kind === "load", address, stride });
}

function tiles(c: Coder, operand: number): Fragment {
  c.ignore(/^(b16|x[124])$/);
  return { role: "a", element: "f16", values: c.items(operand) };
}

export const MATRICES: Handlers = {
  mma: multiply,
  wmma: (c) => (c.has("mma") ? multiply(c) : transfer(c, c.take("load", "store") ?? c.refuse())),
  ldmatrix(c) {
    const [shape, isTransposed, address] = [shapeOf(c), c.has("trans"), c.address(1, spaceOf(c))];
    run(c, { kind: "loadTiles", shape, isTransposed, fragments: [tiles(c, 0)], inputs: [], hasResult: true, address });
  },
  movmatrix(c) {
    const [shape, isTransposed] = [shapeOf(c), c.has("trans")];
    run(c, {
      kind: "transposeTile",
      shape,
      isTransposed,
      fragments: [tiles(c, 0)],
      inputs: [tiles(c, 1)],
      hasResult: true,
    });
  },
};
