// Random expressions, each with the code that spells it and the tree that C++ gives it.
import fc from "fast-check";

export interface Sample {
  readonly code: string;
  /** As `show` prints it. */
  readonly tree: string;
  /** How tightly its outermost operator binds. */
  readonly level: number;
}

const [ASSIGNMENT, PREFIX, POSTFIX] = [0, 11, 12];
const BINARY = ["||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %"].flatMap((operators, index) =>
  operators.split(" ").map((operator) => ({ operator, level: index + 1 })),
);

const within = (sample: Sample, level: number) => (sample.level >= level ? sample.code : `(${sample.code})`);
const postfix = (code: string, tree = code): Sample => ({ code, tree, level: POSTFIX });

/** What the expressions refer to, as a function's parameters. */
export const PARAMETERS = "int a, int b, int c, float* p, Shape s";

const atom = fc.oneof(
  fc.constantFrom("a", "b", "c", "p", "s.x", "threadIdx.x", "7", "ns::v").map((code) => postfix(code)),
  fc.constantFrom("float", "Shape", "a", "int*").map((of) => ({ ...postfix(`sizeof(${of})`), level: PREFIX })),
);

export const expressions = fc.letrec<{ any: Sample }>((tie) => {
  const any = tie("any");
  const type = fc.constantFrom("int", "size_t", "unsigned int", "float*", "Shape*", "half");
  const binary = fc.tuple(any, fc.constantFrom(...BINARY), any).map(([left, { operator, level }, right]) => ({
    // `a < b > c` is a template or two comparisons by what `a` is, and nobody writes the latter.
    code: `${within(left, operator === ">" ? level + 1 : level)} ${operator} ${within(right, level + 1)}`,
    tree: `(${left.tree} ${operator} ${right.tree})`,
    level,
  }));
  return {
    any: fc.oneof(
      { depthSize: "medium", maxDepth: 5 },
      atom,
      { arbitrary: binary, weight: 6 },
      { arbitrary: any.map((inner) => postfix(`(${inner.code})`, inner.tree)), weight: 3 },
      fc.tuple(fc.constantFrom("-", "+", "!", "~", "*", "&", "++"), any).map(([operator, operand]) => ({
        code: `${operator} ${within(operand, PREFIX)}`,
        tree: `(${operator}${operand.tree})`,
        level: PREFIX,
      })),
      fc.tuple(type, any).map(([to, operand]) => ({
        code: `(${to}) ${within(operand, PREFIX)}`,
        tree: `cast<${to}>(${operand.tree})`,
        level: PREFIX,
      })),
      fc.tuple(type, any).map(([to, of]) => postfix(`static_cast<${to}>(${of.code})`, `cast<${to}>(${of.tree})`)),
      any.map((of) => postfix(`float(${of.code})`, `cast<float>(${of.tree})`)),
      fc.constantFrom("a", "p", "s.x").map((name) => postfix(`${name}--`, `(${name}--)`)),
      any.map((index) => postfix(`p[${index.code}]`, `p[${index.tree}]`)),
      any.map((base) => postfix(`${within(base, POSTFIX)} ->y`, `${base.tree}->y`)),
      any.map((base) => postfix(`${within(base, POSTFIX)}[a]`, `${base.tree}[a]`)),
      fc
        .tuple(fc.constantFrom("g", "s.get", "h<Shape>", "ns::h<int, N>"), fc.array(any, { maxLength: 2 }))
        .map(([callee, args]) =>
          postfix(
            `${callee}(${args.map((each) => each.code).join(", ")})`,
            `${callee}(${args.map((each) => each.tree).join(", ")})`,
          ),
        ),
      fc.tuple(any, any, any).map(([condition, then, otherwise]) => ({
        code: `${within(condition, 1)} ? ${then.code} : ${otherwise.code}`,
        tree: `(${condition.tree} ? ${then.tree} : ${otherwise.tree})`,
        level: ASSIGNMENT,
      })),
      fc
        .tuple(fc.constantFrom("a", "p[b]", "s.x"), fc.constantFrom("=", "+=", ">>="), any)
        .map(([target, operator, value]) => ({
          code: `${target} ${operator} ${value.code}`,
          tree: `(${target} ${operator} ${value.tree})`,
          level: ASSIGNMENT,
        })),
    ),
  };
}).any;
