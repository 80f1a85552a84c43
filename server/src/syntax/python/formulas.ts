// Writes the numbers of a Python program as C++, each token leading back to where Python has it.
import type { Location } from "../../source/file";
import type { Fragment, Quoting } from "../../source/offset-map";
import type { Quantity, Variable } from "./values";

export type Code = Fragment[];

const RESERVED = new Set(
  `auto bool case char const default delete do double enum extern float friend goto inline int long namespace new operator
  private protected public register short signed sizeof static struct switch template this throw typedef typename union
  unsigned using virtual void volatile dim3 min max half true false size_t torch at`.split(/\s+/),
);

export function code(text: string, from: Location, quoting?: Quoting): Fragment {
  return { text, from, kind: "generated", quoting };
}

export function listed(items: readonly Code[], at: Location): Code {
  return items.flatMap((item, index) => (index > 0 ? [code(", ", at), ...item] : item));
}

/** Whether it rests on a value that is neither known nor free to choose. */
export function isHidden({ form }: Quantity, seen = new Set<Variable>()): boolean {
  if (form.op === "literal") return false;
  if (form.op !== "variable") return form.operands.some((each) => isHidden(each, seen));
  const { definition } = form.variable;
  if (seen.has(form.variable)) return false;
  seen.add(form.variable);
  return typeof definition === "object" ? isHidden(definition, seen) : definition === "hidden";
}

/** The variables of one C++ function. */
export class Formulas {
  readonly parameters: Code[] = [];
  readonly declarations: Code = [];
  readonly names = new Set<string>();
  /** How Python spells each name that C++ has otherwise. */
  readonly spellings = new Map<string, string>();
  private readonly declared = new Map<Variable, string>();
  private unknowns = 0;

  /** A fix may rewrite a formula where Python says the same: `n // size` for `n / size`. */
  readonly inPlace: Quoting = {
    encode: (text) =>
      /^[\w\s()*/+<>-]+$/.test(text) ? respelt(text.replaceAll("/", "//"), this.spellings) : undefined,
  };
  /** A variable may have other uses in Python, which the C++ does not show. */
  private readonly inDeclaration: Quoting = { ...this.inPlace, isTentative: true };

  /** @param taken Names that the C++ needs for itself. */
  constructor(private readonly taken: ReadonlySet<string>) {}

  nameFor(spelling: string): string {
    const stem = spelling.replace(/\W+/g, "_").replace(/^(?=\d|$)/, "v");
    let name = stem;
    for (let count = 2; this.names.has(name) || this.taken.has(name) || RESERVED.has(name); count++)
      name = `${stem}_py${count}`;
    this.names.add(name);
    if (name !== spelling) this.spellings.set(name, spelling);
    return name;
  }

  /** The analysis does not judge what comes from a function that it cannot see. */
  unknown(at: Location): Code {
    return [code(`python_value(${++this.unknowns})`, at)];
  }

  write({ form, type, value, at }: Quantity, quoting = this.inPlace): Code {
    const token = (text: string): Fragment => code(text, at, quoting);
    if (type === "float" && value !== undefined) return [token(value.toExponential())];
    if (form.op === "literal") return [token(String(value))];
    if (form.op === "variable") return [token(this.declare(form.variable, type))];
    const [a = [], b = [], c = []] = form.operands.map((each) =>
      form.op === "group" || form.op === "call" ? this.write(each, quoting) : this.operand(each, quoting),
    );
    switch (form.op) {
      case "group":
        return [token("("), ...a, token(")")];
      case "choice":
        return [...a, token(" ? "), ...b, token(" : "), ...c];
      case "unary":
        return [token(form.name), ...a];
      case "call":
        return [token(`${form.name}(`), ...a, token(", "), ...b, token(")")];
      case "binary": {
        const cast = type === "float" && form.name === "/" ? [token("(double)")] : [];
        return [...cast, ...a, token(` ${form.name} `), ...b];
      }
    }
  }

  operand(quantity: Quantity, quoting = this.inPlace): Code {
    const { form, at, value = 0 } = quantity;
    const inner = this.write(quantity, quoting);
    const isTight = /^(?:literal|variable|group|call)$/.test(form.op) && value >= 0;
    return isTight ? inner : [code("(", at, quoting), ...inner, code(")", at, quoting)];
  }

  private declare(variable: Variable, type: Quantity["type"]): string {
    let name = this.declared.get(variable);
    if (name) return name;
    const { spelling, at, definition } = variable;
    this.declared.set(variable, (name = this.nameFor(spelling)));
    const head = code(`${type === "float" ? "double" : "long long"} ${name}`, at);
    if (definition === "input") this.parameters.push([head]);
    else {
      const value = definition === "hidden" ? this.unknown(at) : this.write(definition, this.inDeclaration);
      this.declarations.push(head, code(" = ", at), ...value, code(";\n", at));
    }
    return name;
  }
}

export function respelt(text: string, spellings: ReadonlyMap<string, string>): string {
  return spellings.size === 0 ? text : text.replace(/\w+/g, (word) => spellings.get(word) ?? word);
}
