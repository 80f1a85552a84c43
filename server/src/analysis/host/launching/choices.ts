// Chooses values for what a launch leaves open: awkward ones, as far as the host code allows them.
import type { Machine } from "../../interpreter/machine";
import { onceEach } from "../../../source/remembering";
import type { Quantity } from "../../scenario";
import type { Assumption } from "../../summary";
import { wrap } from "../../values/arithmetic";
import { CHOSEN, FROM_CALLER, GUESSED_ARGUMENT, type Basis } from "../../values/basis";
import { Evaluation, type Model } from "../../values/evaluation";
import { apply, type Scalar } from "../../values/scalar";
import { newStamp, outcomesOf, scalarKey, Term, Variable, type Operand } from "../../values/term";
import type { NumberValue } from "../../values/value";
import { bearingOn, modelAlong } from "../evidence";

export interface Wishes {
  /** The value for sizes. */
  readonly size: number;
  /** Whether to take the branches that options and command-line arguments open. */
  readonly takesOptions: boolean;
  /** A size to make smaller than the others, so that a mix-up between them shows. */
  readonly smaller?: Variable;
  /** Sizes with values of their own. */
  readonly sizes?: ReadonlyMap<Variable, number>;
}

interface Quantities {
  /** Every number that the launch uses. */
  readonly amounts: readonly Scalar[];
  readonly blockExtents: readonly Scalar[];
  readonly gridExtents: readonly Scalar[];
  /** The kernel's integer arguments. */
  readonly passed: readonly Scalar[];
}

const OTHER_SIZES = [1024, 4096, 256, 128, 64, 32, 16];
/** Where the code asks for a multiple or sets a bound, these meet it and no more. */
const BARELY_ROUND_SIZES = [1000, 1008, 1056, 1088, 1152, 1280, 101, 104, 96, 19, 24];
const SMALLER_SIZE = 600;
const MAX_GRID_DEPTH = 8;
/** A size below that is made smaller by this much. */
const SMALLER_BY = 16;
/** Of real GPUs. A program is meant to run on any, so the first that it allows counts as its own value. */
const MULTIPROCESSORS = [80, 132, 108, 20];
/** A size that is taken from another, as a filter's is from an image's, is a small multiple of this. */
const TAKEN_AWAY = 8;
const BLOCK_SIZES = [256, 16, 8, 4];

/** By the wishes. */
type Models = Map<string, Model | undefined>;

/** By the question. The rounds of a loop ask the same again and again. */
const modelsOf = onceEach<Machine, Map<string, Models>>(() => new Map());

/** The variables whose values flow into the amounts, leaving out those that only choose between amounts. */
export function ingredientsOf(...amounts: Scalar[]): Variable[] {
  const variables: Variable[] = [];
  const walk = newStamp();
  const visit = (scalar: Scalar): void => {
    if (!(scalar instanceof Term) || !scalar.isNewTo(walk)) return;
    if (scalar instanceof Variable) variables.push(scalar);
    for (let i = Number(scalar.operator === "select"); i < scalar.operands.length; i++) visit(scalar.operands[i]!);
  };
  amounts.forEach(visit);
  return variables;
}

/** The b of each `a - b`, where both are open. */
function subtrahendsIn(scalar: Scalar): Variable[] {
  if (!(scalar instanceof Term) || scalar.depth > MAX_GRID_DEPTH) return [];
  const [left, right] = scalar.operands;
  const isTaken = scalar.operator === "-" && left instanceof Variable && right instanceof Variable && !right.sideOf;
  return isTaken ? [right] : scalar.operands.flatMap(subtrahendsIn);
}

/** What every choice for one launch starts from. */
export interface Roles extends Quantities {
  readonly sizes: ReadonlySet<Variable>;
  readonly extents: readonly Operand[];
  readonly taken: readonly Variable[];
  readonly first: readonly Scalar[];
  readonly questions: Map<string, { readonly all: readonly Scalar[]; readonly models: Models }>;
}

export function rolesOf({ amounts, blockExtents, gridExtents, passed }: Quantities): Roles {
  const sizes = new Set(ingredientsOf(...amounts));
  // In `argc > 1 ? atoi(argv[1]) : 256` the input is a block size; in `n < 512 ? n : 512`, with n passed on, it is not.
  const inArguments = ingredientsOf(...passed);
  const isBlockSize = (outcome: Operand): boolean =>
    blockExtents.includes(outcome) || !inArguments.includes(outcome as Variable);
  const extents = blockExtents.flatMap((extent) => outcomesOf(extent as Operand)).filter(isBlockSize);
  // The sizes choose first, and whatever the code compares them with follows.
  const first = [...sizes].map((size) => apply("==", size.type, size, size));
  const taken = [...new Set(gridExtents.flatMap((extent) => subtrahendsIn(extent)))];
  return { amounts, blockExtents, gridExtents, passed, sizes, extents, taken, first, questions: new Map() };
}

/** One consistent choice of values. */
export class Choice {
  private readonly shown = new Set<Variable>();
  private readonly vouched = new Set<Variable>();
  private readonly evaluation: Evaluation;

  private constructor(
    model: Model,
    choose: (variable: Variable) => number,
    readonly wishes: Wishes,
  ) {
    this.evaluation = new Evaluation(model, choose);
  }

  static find(m: Machine, conditions: readonly Scalar[], roles: Roles, wishes: Wishes): Choice | undefined {
    const { blockExtents, sizes, extents, taken, first, questions } = roles;
    const smaller = wishes.smaller ? [Math.min(SMALLER_SIZE, wishes.size - SMALLER_BY)] : [];
    const barely = wishes.size % 8 === 0 ? [] : BARELY_ROUND_SIZES;
    const others = [wishes.size, ...smaller, ...barely, ...OTHER_SIZES];
    const ofOptions = wishes.takesOptions ? [1, 0, ...others] : [0, 1, ...others];
    const prefer = (variable: Variable): number[] => {
      if (variable.freedom === "status") return [0];
      if (variable.freedom === "count") return wishes.takesOptions ? [9, 2, 3, 4, 1] : [1, 2, 3, 4, 9];
      if (variable.origin === "gpu") return MULTIPROCESSORS;
      if (extents.includes(variable))
        return BLOCK_SIZES.slice(blockExtents.filter((extent) => extent !== 1).length - 1);
      if (wishes.sizes?.has(variable)) return [wishes.sizes.get(variable)!, ...others];
      if (taken.includes(variable)) return [TAKEN_AWAY * (taken.indexOf(variable) + 1), ...others];
      if (variable === wishes.smaller) return [...smaller, ...others];
      if (sizes.has(variable) && variable.type.size > 1) return others;
      return ofOptions;
    };
    if (!m.state.isLive || conditions.includes(0)) return undefined;
    const asked = conditions.map(scalarKey).join();
    if (!questions.has(asked)) {
      const all = [...first, ...conditions, ...bearingOn(m, [...first, ...conditions])];
      const question = `${all.map(scalarKey).join()} ${extents.map(scalarKey).join()} ${taken.map(scalarKey).join()}`;
      const models: Models = modelsOf(m).get(question) ?? new Map<string, Model | undefined>();
      modelsOf(m).set(question, models);
      questions.set(asked, { all, models });
    }
    const { all, models: known } = questions.get(asked)!;
    const own = [...(wishes.sizes ?? [])].map(([variable, size]) => `${variable.id}=${size}`).join();
    const key = `${wishes.size} ${wishes.takesOptions} ${scalarKey(wishes.smaller)} ${own}`;
    if (!known.has(key)) known.set(key, modelAlong(m, all, prefer));
    const model = known.get(key);
    return model && new Choice(model, (variable) => prefer(variable)[0]!, wishes);
  }

  valueOf(scalar: Scalar): number {
    return this.evaluation.of(scalar as Operand) as number;
  }

  /** The variables that the amount's value was computed from. */
  ingredients(root: Scalar): Variable[] {
    const variables: Variable[] = [];
    const walk = newStamp();
    const visit = (scalar: Scalar): void => {
      if (!(scalar instanceof Term) || !scalar.isNewTo(walk)) return;
      const { operator, operands } = scalar;
      if (scalar instanceof Variable) variables.push(scalar);
      else if (operator === "select") visit(operands[this.valueOf(operands[0]!) ? 1 : 2]!);
      else operands.forEach(visit);
    };
    visit(root);
    return variables;
  }

  /** The amount may have any value, however it was computed. */
  vouchFor(scalar: Scalar): void {
    for (const variable of this.ingredients(scalar)) this.vouched.add(variable);
  }

  isFree(variable: Variable): boolean {
    return variable.freedom !== "opaque" || this.vouched.has(variable);
  }

  basisOf(scalar: Scalar): Basis {
    if (!(scalar instanceof Term)) return Number.isNaN(scalar) ? GUESSED_ARGUMENT : 0;
    const ingredients = this.ingredients(scalar);
    if (!ingredients.every((variable) => this.isFree(variable))) return GUESSED_ARGUMENT;
    for (const variable of ingredients) this.shown.add(variable);
    this.valueOf(scalar);
    const isDefault = (variable: Variable): boolean =>
      variable.freedom === "status" ||
      variable.origin === "gpu" ||
      (variable.freedom === "count" && this.valueOf(variable) === 1);
    if (this.evaluation.variablesBehind(scalar).every(isDefault)) return 0;
    return (
      CHOSEN | (ingredients.some(({ freedom }) => freedom === "parameter" || freedom === "opaque") ? FROM_CALLER : 0)
    );
  }

  /** Undefined where it rests on something that was not followed. */
  quantityOf({ scalar, type }: NumberValue): Quantity | undefined {
    const basis = this.basisOf(scalar);
    const value = wrap(this.valueOf(scalar), type);
    return basis & GUESSED_ARGUMENT || Number.isNaN(value) ? undefined : { value, basis };
  }

  assumptions(): Assumption[] {
    const named = [...this.shown].filter(({ name, type }) => name && !type.isFloat);
    return [
      ...new Map(
        named.map((variable) => [variable.name, { name: variable.name, value: this.valueOf(variable) }]),
      ).values(),
    ];
  }
}
