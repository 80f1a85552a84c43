// What a kernel or a host function takes, cut down to the numbers and buffers that a harness has to make up.
import type { FunctionDeclaration, Name, TemplateArgument, TypeSyntax, VariableDeclaration } from "../../syntax/ir";
import { printSpan } from "../../syntax/print";
import type { TranslationUnit } from "../../syntax/unit";
import { DeviceMachine } from "../device/machine";
import type { Shape } from "../device/trace";
import { parameterType } from "../interpreter/overloads";
import type { Program } from "../interpreter/program";
import { Scope, type TemplateValue } from "../interpreter/scope";
import { namesIn } from "../interpreter/shapes";
import { bindTemplate } from "../interpreter/templates";
import { resolveType } from "../interpreter/type-resolution";
import { BUILT_IN_TYPES, elementOf, sizeOf, typeName, VOID } from "../values/types";
import type { NumberType, PointerType, RecordType, Type } from "../values/types";
import { aggregateFrom, ZEROS, type Value } from "../values/value";

export interface Code {
  readonly unit: TranslationUnit;
  readonly program: Program;
}

export interface NumberSlot {
  readonly kind: "number";
  /** As C++ names it: `n`, or `image.width`. */
  readonly path: string;
  readonly type: NumberType;
  readonly spelling: string;
  readonly isEnumeration: boolean;
}

/** A number inside one element of a buffer. Its path is empty where the element is that number. */
export interface Field {
  readonly path: string;
  readonly offset: number;
  readonly type: NumberType;
}

export interface PointerSlot {
  readonly kind: "pointer";
  readonly path: string;
  readonly type: PointerType;
  /** Of an element. */
  readonly spelling: string;
  readonly size: number;
  readonly fields: readonly Field[];
  readonly isConst: boolean;
  /** The pointer's type, where a pointer to the elements does not convert to it. */
  readonly cast?: string;
}

export type Slot = NumberSlot | PointerSlot;

export interface Input {
  readonly name: string;
  readonly type: Type;
  readonly spelling: string;
  /** A `__constant__` variable, as opposed to a parameter. */
  readonly isSymbol: boolean;
  readonly slots: readonly Slot[];
  /** Its parts that cannot be made up and that the code uses, each with its type. */
  readonly gaps: readonly { readonly path: string; readonly type: string }[];
}

export interface Signature {
  readonly inputs: readonly Input[];
  readonly numbers: readonly NumberSlot[];
  readonly pointers: readonly PointerSlot[];
  /** `__constant__` and `__device__` arrays of floating-point numbers that only the host can have filled. */
  readonly tables: readonly { readonly name: string; readonly spelling: string; readonly count: number }[];
}

const MAX_FIELDS = 64;
const MAX_LISTED_ELEMENTS = 16;
const ONE_THREAD: Shape = { grid: [1, 1, 1], block: [1, 1, 1], gridBasis: [0, 0, 0], blockBasis: 0 };
const BYTE = BUILT_IN_TYPES.get("unsigned char")!;

/** A machine in which the function's template parameters are bound, to ask about types. */
export function machineFor(
  program: Program,
  { scope, templateParameters }: FunctionDeclaration,
  templateArguments: readonly TemplateValue[],
): DeviceMachine {
  const m = new DeviceMachine(program, ONE_THREAD, [0, 0, 0]);
  m.scope = new Scope(undefined, scope);
  bindTemplate(m, m.scope, templateParameters, templateArguments);
  return m;
}

/** The function, what it calls, and the other declarations that these name. */
export function namesReachedFrom(program: Program, start: FunctionDeclaration): Set<string> {
  const names = new Set(namesIn(start));
  for (const name of names)
    for (const declaration of program.everyNamed(name))
      if (declaration.kind !== "record") for (const inner of namesIn(declaration)) names.add(inner);
  return names;
}

function spellName(unit: TranslationUnit, name: Name): string {
  const argument = (each: TemplateArgument): string =>
    each.kind === "value" ? printSpan(unit, each.value.span) : (spell(unit, each.type) ?? "");
  return name
    .map(({ text, templateArguments }) =>
      templateArguments ? `${text}<${templateArguments.map(argument).join(", ")}>` : text,
    )
    .join("::");
}

/** As it was written, since `long`, `long long` and `int64_t` are one type to the analysis and not to a compiler. */
function spell(unit: TranslationUnit, syntax: TypeSyntax | undefined): string | undefined {
  if (syntax?.kind === "reference") return spell(unit, syntax.to);
  return syntax?.kind === "named" ? spellName(unit, syntax.name) : undefined;
}

function innermost(syntax: TypeSyntax | undefined): TypeSyntax | undefined {
  if (syntax?.kind === "pointer" || syntax?.kind === "reference") return innermost(syntax.to);
  return syntax?.kind === "array" ? innermost(syntax.of) : syntax;
}

/** Whether a harness may make one with `{}` and set its fields. */
function isOpen({ unit }: Code, { definition }: RecordType): boolean {
  if (!definition) return true;
  const { span, name, members } = definition.declaration;
  const tokens = unit.tokens(span);
  const keyword = tokens.findIndex(
    (token, i) => /^(class|struct|union)$/.test(token) && !/^[<,]$/.test(tokens[i - 1]!),
  );
  const isHidden = ({ span: { first } }: VariableDeclaration): boolean => {
    const labels = tokens
      .slice(keyword, first - span.first)
      .filter((token) => /^(public|private|protected)$/.test(token));
    return (labels.at(-1) ?? (tokens[keyword] === "class" ? "private" : "public")) !== "public";
  };
  const constructors = members.flatMap((each) => (each.kind === "function" && each.name === name ? [each] : []));
  return (
    !members.some((each) => each.kind === "variable" && !each.isStatic && (each.isConstant || isHidden(each))) &&
    (constructors.length === 0 || constructors.some(({ parameters }) => parameters.every((p) => p.initialiser)))
  );
}

function fieldsOf(code: Code, type: Type, path = "", offset = 0): Field[] | undefined {
  if (type.kind === "number") return [{ path, offset, type }];
  let parts: (Field[] | undefined)[];
  if (type.kind === "array" && type.length <= MAX_FIELDS) {
    const size = sizeOf(type.of);
    parts = Array.from({ length: type.length }, (_, i) => fieldsOf(code, type.of, `${path}[${i}]`, offset + i * size));
  } else if (type.kind === "record" && type.size > 0 && isOpen(code, type)) {
    const all = [...type.fields].slice(0, type.definition?.declaration.isUnion ? 1 : undefined);
    parts = all.map(([name, field]) => fieldsOf(code, field.type, `${path}.${name}`, offset + field.offset));
  } else return undefined;
  return parts.every((part) => part !== undefined) ? parts.flat() : undefined;
}

function pointerSlot(code: Code, path: string, type: PointerType, syntax?: TypeSyntax): PointerSlot | undefined {
  const element = type.to === VOID ? BYTE : elementOf(type.to);
  const fields = fieldsOf(code, element);
  if (!fields || !(sizeOf(type.to) > 0)) return undefined;
  const written = syntax?.kind === "named" || type.to === VOID ? undefined : innermost(syntax);
  const spelling = spell(code.unit, written) ?? typeName(element);
  const isConst = written?.kind === "named" && written.isConst;
  let rows = "";
  for (let row = type.to; row.kind === "array"; row = row.of) rows += `[${row.length}]`;
  const cast = rows ? `${spelling} (*)${rows}` : undefined;
  return { kind: "pointer", path, type, spelling, size: sizeOf(element), fields, isConst, cast };
}

function inputOf(code: Code, declaration: VariableDeclaration, name: string, type: Type, used: Set<string>): Input {
  const slots: Slot[] = [];
  const gaps: { path: string; type: string }[] = [];
  const visit = (path: string, part: Type, syntax: TypeSyntax | undefined): void => {
    const pointer = part.kind === "pointer" && pointerSlot(code, path, part, syntax);
    if (pointer) slots.push(pointer);
    else if (part.kind === "number") {
      const spelling = spell(code.unit, syntax) ?? part.name;
      const isEnumeration = code.program
        .named(spelling.split("::").at(-1)!)
        .some((each) => each.kind === "alias" && code.unit.tokens(each.span).includes("enum"));
      slots.push({ kind: "number", path, type: part, spelling, isEnumeration });
    } else if (part.kind === "array" && part.length <= MAX_LISTED_ELEMENTS) {
      for (let i = 0; i < part.length; i++) visit(`${path}[${i}]`, part.of, undefined);
    } else if (part.kind === "record" && isOpen(code, part) && (part.definition || part.fields.size > 0)) {
      const { members = [], templateParameters } = part.definition?.declaration ?? {};
      for (const [key, field] of part.fields) {
        const member = templateParameters ? undefined : members.find((each) => each.name === key);
        visit(`${path}.${key}`, field.type, member?.kind === "variable" ? member.type : undefined);
      }
    } else if (used.has(path.replace(/^.*\.|\[.*/g, "")) && elementOf(part).kind !== "number")
      gaps.push({ path, type: spell(code.unit, syntax) ?? typeName(part) });
  };
  visit(name, type, declaration.type);
  const spelling = spell(code.unit, declaration.type) ?? typeName(type);
  return { name, type, spelling, isSymbol: declaration.space !== undefined, slots, gaps };
}

export function signatureOf(
  code: Code,
  declaration: FunctionDeclaration,
  templateArguments: readonly TemplateValue[],
): Signature {
  const m = machineFor(code.program, declaration, templateArguments);
  const used = namesReachedFrom(code.program, declaration);
  const inputs = declaration.parameters.map((parameter, i) =>
    inputOf(code, parameter, parameter.name || `argument${i + 1}`, parameterType(m, parameter.type), used),
  );
  const tables: Signature["tables"][number][] = [];
  // A host function sets its kernels' variables itself.
  const globals = declaration.space === "global" ? [...used].flatMap((name) => code.program.variablesNamed(name)) : [];
  for (const variable of globals) {
    const { name, space, initialiser } = variable;
    if (!space || space === "shared" || initialiser || inputs.some((input) => input.name === name)) continue;
    const type = resolveType(m, variable.type);
    const element = elementOf(type);
    if (type.kind !== "array" && space === "constant") inputs.push(inputOf(code, variable, name, type, used));
    else if (type.kind === "array" && element.kind === "number" && element.isFloat && sizeOf(type) > 0)
      tables.push({ name, spelling: element.name, count: sizeOf(type) / element.size });
  }
  const slots = inputs.flatMap((input) => input.slots);
  const numbers = slots.filter((slot) => slot.kind === "number");
  return { inputs, numbers, pointers: slots.filter((slot) => slot.kind === "pointer"), tables };
}

/** The input as a value of the analysis, from the values of its slots. */
export function valueOfInput(input: Input, valueOf: (slot: Slot) => Value): Value | undefined {
  const build = (path: string, type: Type): Value | undefined => {
    const slot = input.slots.find((each) => each.path === path);
    if (slot) return valueOf(slot);
    const parts = partsOf(path, type).flatMap(([key, inner, of]): [string, Value][] => {
      const part = build(inner, of);
      return part ? [[key, part]] : [];
    });
    return parts.length > 0 ? aggregateFrom(ZEROS, type, "", new Map(parts)) : undefined;
  };
  return build(input.name, input.type);
}

/** The keys, paths and types of what lies directly in a struct or a short array. */
export function partsOf(path: string, type: Type): [key: string, path: string, type: Type][] {
  if (type.kind === "record") return [...type.fields].map(([key, field]) => [key, `${path}.${key}`, field.type]);
  if (type.kind !== "array" || !(type.length <= MAX_LISTED_ELEMENTS)) return [];
  return Array.from({ length: type.length }, (_, i) => [String(i), `${path}[${i}]`, type.of]);
}
