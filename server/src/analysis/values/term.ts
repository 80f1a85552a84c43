// Host values that depend on something the program does not fix.
import { OPPOSITES, yieldsBoolean, type Operator } from "./arithmetic";
import { INT, type NumberType } from "./types";

/**
 * - `input`: the user types it, so any value is allowed.
 * - `parameter`: a caller out of sight passes it, and may tie it to other parameters.
 * - `opaque`: the program computes it in a way that was not followed.
 * - `status`: an error code, usually 0.
 * - `count`: the number of command-line arguments.
 */
export type Freedom = "input" | "parameter" | "opaque" | "status" | "count";

export type Operand = number | Term;

const MAX_DEPTH = 300;
const MAX_HINTS = 20;
const MAX_HINTED_DEPTH = 4;
let nextId = 0;
let lastStamp = 0;

/** Names one walk or one evaluation. Terms carry such stamps, which is far quicker than keeping sets of terms. */
export function newStamp(): number {
  return ++lastStamp;
}

/** A term that is too deep is replaced by a variable. */
interface Derived {
  readonly written: Term;
  readonly term: Term;
  readonly next: Derived | undefined;
}

const NO_OPERANDS: readonly Operand[] = [];
/** A term lists this many that are built on it, and keeps the others by a hash. */
const MAX_LISTED = 6;

function codeOf(operand: Operand): number {
  return typeof operand === "number" ? operand | 0 : operand.id;
}

function newer(a: Operand, b: Operand): Operand {
  return typeof a === "number" || (typeof b !== "number" && b.id > a.id) ? b : a;
}

function findAmong(
  list: Derived | undefined,
  operator: string,
  type: NumberType,
  operands: readonly Operand[],
): Term | undefined {
  for (let known = list; known; known = known.next) {
    const { operator: its, type: itsType, operands: those } = known.written;
    if (its === operator && itsType === type && those[0] === operands[0] && those[1] === operands[1])
      if (those.length === 2 || those[2] === operands[2]) return known.term;
  }
  return undefined;
}

export class Term {
  readonly id: number = nextId++;
  readonly depth: number;
  /** Some variable in it is opaque. */
  isOpaque = false;
  /** The evaluation that `value` belongs to. */
  evaluatedBy = 0;
  value = NaN;
  /** The latest walk that came here. */
  seenBy = 0;
  /** How often it has been false in a search that ran out. */
  troubles = 0;
  negated: Term | undefined;
  variables: readonly Variable[] | undefined;
  /** The terms whose newest operand this is, so that equal terms are the same object. */
  private listed: Derived | undefined;
  private listedCount = 0;
  private hashed: Map<number, Derived> | undefined;

  constructor(
    readonly operator: Operator | "select" | "variable",
    readonly type: NumberType,
    readonly operands: readonly Operand[],
  ) {
    let deepest = 0;
    for (const operand of operands) {
      if (typeof operand === "number") continue;
      deepest = Math.max(deepest, operand.depth);
      this.isOpaque ||= operand.isOpaque;
    }
    this.depth = deepest + 1;
  }

  isNewTo(walk: number): boolean {
    const isNew = this.seenBy !== walk;
    this.seenBy = walk;
    return isNew;
  }

  static of(operator: Operator | "select", type: NumberType, operands: readonly Operand[]): Term {
    const first = operands[0]!;
    const second = operands[1]!;
    const third = operands.length > 2 ? operands[2]! : 0;
    if (first !== first || second !== second || third !== third) return new Variable("opaque", "", type);
    const owner = newer(newer(first, second), third) as Term;
    const key = (codeOf(first) * 961 + codeOf(second) * 31 + codeOf(third)) & 0x3fffffff;
    const next = owner.hashed?.get(key);
    const known = findAmong(owner.listed, operator, type, operands) ?? findAmong(next, operator, type, operands);
    if (known) return known;
    const written = new Term(operator, type, operands);
    const term = written.depth > MAX_DEPTH ? new Variable("opaque", "", type) : written;
    if (owner.listedCount++ < MAX_LISTED) owner.listed = { written, term, next: owner.listed };
    else (owner.hashed ??= new Map()).set(key, { written, term, next });
    return term;
  }
}

export class Variable extends Term {
  /** Values near the constants that the program compares it with. */
  readonly hints: number[] = [];

  /** How deep in calls it got its name; a caller's name for it is the better one. */
  namedAtDepth = Infinity;
  /** The value that it must have, since the program ends with any other. */
  settled?: number;
  /** What it was read from, where that matters: the command line, the GPU, a `catch`, one reading of a clock, or an error code. */
  origin?: "command-line" | "gpu" | "exception" | object;
  /** The caller's arrays of which it is a side, such as the number of rows. */
  sideOf?: Set<object>;

  /** @param name Empty until the value is stored in a variable of the program. */
  constructor(
    readonly freedom: Freedom,
    public name: string,
    type: NumberType,
  ) {
    super("variable", type, NO_OPERANDS);
    this.isOpaque = freedom === "opaque";
  }
}

/** A product whose factors are learnt after it has been handed out, as a count of elements is before the sides. */
export class OpenProduct extends Term {
  constructor(type: NumberType, first: Term) {
    super("*", type, [first, 1]);
  }

  revise(first: Operand, second: Operand): void {
    Object.assign(this.operands, [first, second]);
  }
}

/** The factor itself, for an open product that has only one so far. */
export function unwrapped(operand: Operand): Operand {
  return operand instanceof OpenProduct && operand.operands[1] === 1 ? operand.operands[0]! : operand;
}

export function scalarKey(scalar: unknown): string {
  return scalar instanceof Term ? `#${scalar.id}` : typeof scalar === "number" ? String(scalar) : "";
}

export function variablesOf(root: Operand): Variable[] {
  const variables: Variable[] = [];
  collectVariables(root, newStamp(), variables);
  return variables;
}

function collectVariables(operand: Operand, walk: number, variables: Variable[]): void {
  if (typeof operand === "number" || !operand.isNewTo(walk)) return;
  if (operand.operator === "variable") variables.push(operand as Variable);
  else for (const inner of operand.operands) collectVariables(inner, walk, variables);
}

/** The variables close below a term. A choice between values does not count as distance. */
function nearVariables(term: Term): Variable[] {
  if (term instanceof Variable) return [term];
  if (term.depth <= MAX_HINTED_DEPTH) return variablesOf(term);
  return term.operator === "select" ? outcomesOf(term).filter((outcome) => outcome instanceof Variable) : [];
}

function addHints(term: Operand, constant: Operand): void {
  if (!(term instanceof Term) || constant instanceof Term) return;
  for (const { hints } of nearVariables(term)) {
    if (hints.length >= MAX_HINTS) continue;
    for (const hint of [constant, constant + 1, constant - 1]) if (!hints.includes(hint)) hints.push(hint);
  }
}

function negation(term: Term): Term {
  return (term.negated ??= oppositeOf(term));
}

function oppositeOf(term: Term): Term {
  const opposite = OPPOSITES[term.operator];
  const [first, second] = term.operands;
  if (term.operator === "==" && second === 0 && first instanceof Term && yieldsBoolean(first.operator)) return first;
  return opposite ? Term.of(opposite, term.type, term.operands) : Term.of("==", INT, [term, 0]);
}

export function applyToTerms(operator: Operator, type: NumberType, a: Operand, b: Operand): Operand {
  if (operator === "wrap" && a instanceof Variable) return a;
  if (operator === "-" && a === b) return 0;
  if (operator === "&&" || operator === "||") {
    if (a === b) return a;
    if (a instanceof Term && negation(a) === b) return operator === "&&" ? 0 : 1;
  } else if (yieldsBoolean(operator)) {
    if (a instanceof Term && b === 0 && yieldsBoolean(a.operator)) {
      if (operator === "!=") return a;
      if (operator === "==") return negation(a);
    }
    const firstNewId = nextId;
    const test = Term.of(operator, type, [a, b]);
    if (test.id >= firstNewId) {
      addHints(a, b);
      addHints(b, a);
    }
    return test;
  }
  // `fabs(result - 50) < tolerance` holds only near 50.
  if (operator === "-" && type.isFloat) {
    addHints(a, b);
    addHints(b, a);
  }
  return Term.of(operator, type, [a, b]);
}

/** What the operand is on one side of the condition. */
function under(when: Term, operand: Operand, side: 1 | 2): Operand {
  const isChoice = typeof operand !== "number" && operand.operator === "select" && operand.operands[0] === when;
  return isChoice ? operand.operands[side]! : operand;
}

export function selectTerms(when: Term, a: Operand, b: Operand): Operand {
  if (a === 1 && b === 0) return when;
  if (a === 0 && b === 1) return negation(when);
  const x = under(when, a, 1);
  const y = under(when, b, 2);
  return x === y ? x : Term.of("select", INT, [when, x, y]);
}

/** The values that a chain of selects can give. */
export function outcomesOf(root: Operand): Operand[] {
  const outcomes: Operand[] = [];
  collectOutcomes(root, newStamp(), outcomes);
  return outcomes;
}

function collectOutcomes(operand: Operand, walk: number, outcomes: Operand[]): void {
  if (typeof operand === "number" ? outcomes.includes(operand) : !operand.isNewTo(walk)) return;
  if (typeof operand === "number" || operand.operator !== "select") return void outcomes.push(operand);
  collectOutcomes(operand.operands[1]!, walk, outcomes);
  collectOutcomes(operand.operands[2]!, walk, outcomes);
}
