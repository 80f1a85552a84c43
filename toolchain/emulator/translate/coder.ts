import type { Facts } from "./facts";
import type { Program } from "./link";
import {
  readsOf,
  type Register,
  registersIn,
  type Routine,
  type Step,
  type Value,
  type Variable,
  writesOf,
} from "./routine";
import { SPECIAL_REGISTERS } from "./special-registers";
import { cppType, isType, unsignedOf } from "./types";
import { addressOfFunction, numberOf } from "./variables";

/** Thrown while a step is coded. The step then stops the kernel, if it is ever reached. */
export class NotEmulated extends Error {}

export interface Surroundings {
  program: Program;
  routine: Routine;
  facts: Facts;
  /** The C++ name of a variable's address, which is read once for each call. */
  nameAddress: (variable: Variable) => string;
  /** Adds an `Access` to the module, and gives its C++ name. */
  addAccess: (initialiser: string) => string;
  /** A new place at which the routine can wait: the statement that leaves, and the label at which it goes on. */
  addWait: (step: Step, waiter: "itself" | "callee") => { leave: string; label: string };
}

export type Handler = (c: Coder) => void;
export type Handlers = Record<string, Handler>;

/** Writes the C++ of one step. A handler takes the modifiers that it understands; any left over are not emulated. */
export class Coder {
  readonly lines: string[] = [];
  readonly modifiers: string[];
  /** By default a result is unwritten where any operand is. */
  hasSetShadows = false;

  constructor(
    readonly step: Step,
    readonly around: Surroundings,
  ) {
    this.modifiers = [...step.modifiers];
  }

  refuse(name = [this.step.opcode, ...this.step.modifiers].join(".")): never {
    throw new NotEmulated(name);
  }

  takeIf(matches: (word: string) => boolean): string | undefined {
    const index = this.modifiers.findIndex(matches);
    return index < 0 ? undefined : this.modifiers.splice(index, 1)[0];
  }

  take<Word extends string>(...words: Word[]): Word | undefined {
    return this.takeIf((word) => words.includes(word as Word)) as Word | undefined;
  }

  has(word: string): boolean {
    return this.take(word) !== undefined;
  }

  /** The entry of the first modifier that the table has. */
  choose<T>(table: Record<string, T>): T {
    return table[this.take(...Object.keys(table)) ?? this.refuse()]!;
  }

  ignore(pattern: RegExp): void {
    while (this.takeIf((word) => pattern.test(word)));
  }

  type(): string {
    return this.takeIf(isType) ?? this.refuse();
  }

  operand(index: number): Value {
    return this.step.operands[index] ?? this.refuse();
  }

  /** The parts of a vector or a pair, or the operand alone. */
  items(index: number): Value[] {
    return itemsOf(this.operand(index));
  }

  /** An operand as a C++ expression of a PTX type. */
  read(operand: number | Value | undefined, type: string): string {
    const value = typeof operand === "number" ? this.operand(operand) : (operand ?? this.refuse());
    const wanted = cppType(type);
    switch (value.kind) {
      case "register":
        if (value.register.isBlob) this.refuse();
        return convert(`${value.isNegated ? "!" : ""}${value.register.name}`, value.register.type, wanted);
      case "integer":
        return `${wanted}(${literal(value.value)})`;
      case "float": {
        const exact = value.width === 32 ? `asFloat(${value.bits}u)` : `asDouble(${value.bits}ull)`;
        if (!["float", "double"].includes(wanted)) return `${wanted}(${value.bits}ull)`;
        const number = numberOf(value);
        return `${wanted}(${Number.isFinite(number) && number !== 0 ? number.toExponential() : exact})`;
      }
      default:
        return `${wanted}(${this.numberFor(value)})`;
    }
  }

  /** Operands 1 to `count`. */
  sources(type: string, count: number): string[] {
    return Array.from({ length: count }, (_, index) => this.read(index + 1, type));
  }

  write(operand: number | Value | undefined, type: string, expression: string): void {
    const value = typeof operand === "number" ? this.operand(operand) : operand;
    if (!value || (value.kind === "name" && value.name === "_")) return;
    if (value.kind !== "register" || value.register.isBlob) this.refuse();
    const held = cppType(type);
    this.lines.push(`${value.register.name} = ${convert(`${held}(${expression})`, held, value.register.type)};`);
  }

  /** An address operand, as a generic address. */
  address(operand: number, space: string | undefined): string {
    const value = this.operand(operand);
    if (value.kind !== "address") this.refuse();
    this.use(value.base, "address");
    const isShared = space === "shared" || (value.base.kind === "variable" && value.base.variable.space === "shared");
    const address = this.numberFor(value);
    return isShared ? `baseOf(sharedWindow) + u32(${address})` : address;
  }

  hasShadow(register: Register): boolean {
    return !register.isBlob && this.around.facts.shadowed.has(register);
  }

  shadow(of: Value | Register[] | undefined): string {
    const names = (Array.isArray(of) ? of : registersIn(of)).filter((register) => this.hasShadow(register));
    return [...new Set(names)]
      .map(shadowName)
      .reduce((all, name) => (all === "0" ? name : `either(${all}, ${name})`), "0");
  }

  setShadow(of: Value | Register[] | undefined, shadow: string): void {
    this.hasSetShadows = true;
    const targets = (Array.isArray(of) ? of : registersIn(of)).filter((register) => this.hasShadow(register));
    if (targets.length) this.lines.push(`${targets.map(shadowName).join(" = ")} = ${shadow};`);
  }

  /** For what merges bits: a field put into an unwritten word, or a test and-ed with a false one, is known. */
  shadowIfAll(values: Value[]): void {
    const shadows = values.map((value) => this.shadow(value));
    const all = shadows.includes("0") ? "0" : shadows.reduce((a, b) => `both(${a}, ${b})`);
    this.setShadow(writesOf(this.step), all);
  }

  shadowIfAny(): void {
    this.setShadow(writesOf(this.step), this.shadow(readsOf(this.step)));
  }

  /** Reports the value if it is unwritten. Libraries branch on such values by design, and drop the results. */
  use(value: Value | undefined, use: "branch" | "address" | "atomic"): void {
    const shadow = this.shadow(value);
    if (shadow === "0" || (this.step.inLibrary && use !== "atomic")) return;
    this.lines.push(`if (${shadow}) t->useUnwritten(${shadow}, ${this.step.site}, Use::${use});`);
  }

  access(bytes: number, elementBytes: number, order = "plain", flags: string[] = []): string {
    const all = this.step.inLibrary ? ["inLibrary", ...flags] : flags;
    const bits = all.map((flag) => `Access::${flag}`).join(" | ") || "0";
    return this.around.addAccess(`{${this.step.site}, ${bytes}, ${elementBytes}, Order::${order}, ${bits}}`);
  }

  /** Lets other threads run, until the scheduler says that this one may go on. */
  wait(): void {
    const { leave, label } = this.around.addWait(this.step, "itself");
    this.lines.push(leave, `${label}: t->isWaiting = false;`);
  }

  /** Waits for the other lanes of the warp that are on their way here. */
  converge(): void {
    this.lines.push("t->converge();");
    this.wait();
  }

  private numberFor(value: Value): string {
    const plus = (base: string, offset: bigint): string => (offset ? `${base} + ${literal(offset)}` : base);
    switch (value.kind) {
      case "variable":
        return plus(this.around.nameAddress(value.variable), value.offset);
      case "local":
        return plus(`localAddress(frame.firstObject + ${value.object})`, value.offset);
      case "kernelParameter":
        return plus("baseOf(parameterWindow)", value.offset);
      case "function":
        return literal(addressOfFunction(value.routine));
      case "address":
        return plus(this.read(value.base, "u64"), value.offset);
      case "name":
        return SPECIAL_REGISTERS.get(value.name) ?? this.refuse(value.name);
      default:
        return this.refuse();
    }
  }
}

export function itemsOf(value: Value): Value[] {
  return "items" in value ? value.items : [value];
}

export function shadowName({ name }: Register): string {
  return `${name}s`;
}

export function literal(value: bigint): string {
  return `${BigInt.asUintN(64, value)}ull`;
}

/** Between C++ types: floats go by their bits, and integers are cut or extended. */
export function convert(expression: string, from: string, to: string): string {
  if (from === to) return expression;
  const bits = from === "float" || from === "double" ? `bitsOf(${expression})` : expression;
  return to === "float" ? `asFloat(${bits})` : to === "double" ? `asDouble(${bits})` : `${to}(${bits})`;
}

/** The bits of an operand of any type. */
export function bitsIn(c: Coder, operand: number | Value | undefined, type: string): string {
  return convert(c.read(operand, type), cppType(type), unsignedOf(type));
}

export function quote(text: string | Uint8Array): string {
  const escaped = Buffer.from(text)
    .toString("latin1")
    .replace(/[^\w ./:$%-]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`);
  return `"${escaped}"`;
}
