// Finds the length that a kernel's threads must stay below, in a form that holds for every launch.
import { GUESS } from "../../analysis/guesses";
import type { ProgramFacts, Trial } from "../../analysis/facts";
import { FLAT_ALLOCATORS } from "../../analysis/models/allocators";
import { onceEach } from "../../source/remembering";
import { isPlain, namesIn, simpleName } from "../../analysis/interpreter/shapes";
import { AXES, NOT_OWN, type Axis } from "../../analysis/values/basis";
import type { Expression, FunctionDeclaration, LaunchExpression, Span } from "../../syntax/ir";
import { descendants } from "../../syntax/walk";
import { expressionAt, functionAt, isSameCode, sourceOf } from "../support/code";
import { addendsOf, calledName, operandsOf, variablesIn, withoutCasts } from "./expressions";
import { isAssignedIn, variableNamed } from "./scope";

export interface Limit {
  readonly text: string;
  /** The host computed the grid or the buffer from this very value, so that it is no accident. */
  readonly isTraced: boolean;
}

/** `n` of `(n + b - 1) / b`, `(n + 255) / 256`, `(n - 1) / b` and `(float)n / b`. */
export function dividedAmount(facts: ProgramFacts, division: Expression): Expression | undefined {
  if (division.kind !== "binary" || (division.operator !== "/" && division.operator !== ">>")) return undefined;
  const divisor = withoutCasts(division.right);
  const size = divisor.kind !== "number" ? NaN : division.operator === "/" ? divisor.value : 2 ** divisor.value;
  const addends = addendsOf(division.left);
  const rest = addends.filter(({ value }) => addends.length === 1 || !isSameCode(facts, value.span, divisor.span));
  const [amount, ...others] =
    rest[0]?.value.kind === "number" && rest[1] && rest[1].value.kind !== "number" ? rest.toReversed() : rest;
  const added = others.reduce((sum, { value, sign }) => sum + (value.kind === "number" ? sign * value.value : NaN), 0);
  const isRounding = added === 0 || added === -1 || (rest.length === addends.length && added === size - 1);
  return amount?.sign === 1 && isRounding ? amount.value : undefined;
}

/** `n` of `cudaMalloc(&v, n * sizeof(float))`, or `w * h`. */
function allocatedCount(facts: ProgramFacts, allocation: Span): Expression[] {
  const call = expressionAt(facts, allocation);
  const written =
    call?.kind === "call" && FLAT_ALLOCATORS.some(({ name }) => name === calledName(call)) && call.args[1];
  if (!written) return [];
  const variable = variableNamed(facts, simpleName(written), allocation);
  const owner = functionAt(facts, allocation);
  const isSettled = variable && owner && !isAssignedIn(owner, new Set([variable.name]));
  const factors = operandsOf((isSettled && variable.initialiser) || written, "*");
  const counts = factors.filter(({ kind }) => kind !== "sizeof");
  return counts.length === factors.length - 1 ? counts : [];
}

export function launchOf(facts: ProgramFacts, { launch }: Trial): LaunchExpression | undefined {
  const node = launch && expressionAt(facts, launch.span);
  return node?.kind === "launch" ? node : undefined;
}

/** The sizes of `dim3(a, b)`, of `dim3 grid(a, b)` or of `{a, b}`. */
export function gridSizesOf(facts: ProgramFacts, trial: Trial): readonly Expression[] {
  const grid = launchOf(facts, trial)?.configuration[0];
  if (!grid) return [];
  const variable = variableNamed(facts, simpleName(grid), grid.span);
  const value = variable?.initialiser ?? grid;
  if (variable?.constructorArguments) return variable.constructorArguments;
  if (value.kind === "list") return value.items.map((item) => item.value);
  return value.kind === "call" && simpleName(value.callee) === "dim3" ? value.args : [];
}

/** Whether the expression would have the same value at the launch. */
function holdsAt(facts: ProgramFacts, expression: Expression, launch: Span): boolean {
  const owner = functionAt(facts, launch);
  const names = descendants(expression).flatMap((node) => (node.kind === "name" ? (simpleName(node) ?? "") : []));
  const isSame = (name: string): boolean => {
    const variable = variableNamed(facts, name, expression.span);
    return variable !== undefined && variable === variableNamed(facts, name, launch);
  };
  return !!owner && isPlain(expression) && names.every(isSame) && !isAssignedIn(owner, new Set(names));
}

/** The number of items as the host writes it, in factors: what it divided for the grid, or else what it allocated. */
export function hostLength(facts: ProgramFacts, trial: Trial, axis: Axis, memoryKey: string): Expression[] | undefined {
  const { launch, case: each } = trial;
  const division = each.divisions[axis] && expressionAt(facts, each.divisions[axis]);
  const divided = division && dividedAmount(facts, division);
  const allocation = each.buffers.get(memoryKey)?.allocation;
  const choices = [
    divided ? [divided] : [],
    allocation && axis === 0 && isCountOf(trial, memoryKey) ? allocatedCount(facts, allocation) : [],
  ];
  return choices.find((factors) => factors[0] && launch && factors.every((each) => holdsAt(facts, each, launch.span)));
}

/** Whether the buffer has one element for each thread that has work. */
function isCountOf({ run, case: each }: Trial, memoryKey: string): boolean {
  const { block, grid } = run.shape;
  const work = each.scenario.rounding[0]?.work;
  const overrun = run.faults.find((fault) => fault.kind === "overrun" && fault.touch.memoryKey === memoryKey);
  if (overrun?.kind !== "overrun" || block[1] * block[2] * grid[1] * grid[2] > 1) return false;
  const { touch, length } = overrun;
  return touch.index === touch.block[0] * block[0] + touch.thread[0] && (work ?? length) === length;
}

export function lengthText(facts: ProgramFacts, factors: readonly Expression[]): string | undefined {
  const texts = factors.map((factor) => {
    const text = sourceOf(facts, factor.span);
    const isTight = factor.kind !== "binary" || factor.operator === "*" || /^\w+$/.test(text ?? "");
    const bindsBeforeComparison = factor.kind === "binary" && factors.length === 1 && /^[-+/%]$/.test(factor.operator);
    return text && (isTight || bindsBeforeComparison ? text : `(${text})`);
  });
  return texts.includes(undefined) ? undefined : texts.join(" * ");
}

/** Whether the word names the same constant inside the kernel. */
function isConstantFor(facts: ProgramFacts, kernel: FunctionDeclaration, word: string, use: Span): boolean {
  const { file, start } = facts.locate(kernel.span);
  const variable = variableNamed(facts, word, use);
  if (variable) {
    const at = facts.locate(variable.nameSpan);
    const isGlobal =
      facts.unit.declarations.includes(variable) && variable.scope.every((part, i) => part === kernel.scope[i]);
    const isKnown = variable.isConstant && variable.initialiser && isPlain(variable.initialiser);
    const rests = (name: string): boolean => name !== word && isConstantFor(facts, kernel, name, variable.span);
    const isEarlier =
      at.file === file ? at.start < start : !file.text.includes("#include", start) && file === facts.unit.file;
    const isHidden = descendants(kernel).some((node) => node.kind === "variable" && node.name === word);
    return isGlobal && !!isKnown && isEarlier && !isHidden && [...namesIn(variable)].every(rests);
  }
  const definition = new RegExp(`#\\s*(define|undef)\\s+${word}\\b`);
  const earlier = file === facts.unit.file && !file.text.includes("#include", start) ? facts.unit.headers : [];
  const isDefined = [file.text.slice(0, start), ...earlier.map(({ text }) => text)].some((text) =>
    definition.test(text),
  );
  return isDefined && !definition.test(file.text.slice(start));
}

/** The host's length in the kernel's words: each name is an argument of the launch, or a constant. */
function inKernelWords(facts: ProgramFacts, trial: Trial, factors: readonly Expression[]): string | undefined {
  const { kernel } = trial;
  const passed = launchOf(facts, trial)?.args.map((arg) => sourceOf(facts, withoutCasts(arg).span)) ?? [];
  const parameterFor = (text: string): string | undefined => {
    const names = kernel.parameters.filter((_, position) => passed[position] === text).map(({ name }) => name);
    return names.length === 1 && !isAssignedIn(kernel, new Set(names)) ? names[0] : undefined;
  };
  const text = lengthText(facts, factors);
  const words = text?.match(/\b[A-Za-z_][\w.]*/g);
  if (!text || !words) return undefined;
  const written = new Set(factors.flatMap((factor) => [...namesIn(factor)]));
  const isConstant = (word: string): boolean => isConstantFor(facts, kernel, word, factors[0]!.span);
  const hidesVariable = [...written].some((name) => !words.join(".").split(".").includes(name) && !isConstant(name));
  const isKnown = !hidesVariable && words.every((word) => parameterFor(word) ?? isConstant(word));
  return (
    parameterFor(text) ??
    (isKnown ? text.replace(/\b[A-Za-z_][\w.]*/g, (word) => parameterFor(word) ?? word) : undefined)
  );
}

function tracedLength(facts: ProgramFacts, trial: Trial, axis: Axis, memoryKey: string): string | undefined {
  const factors = hostLength(facts, trial, axis, memoryKey);
  return factors && inKernelWords(facts, trial, factors);
}

/** The names whose values the kernel stores or computes with, as opposed to those that only choose places. */
const namesOfData = onceEach((kernel: FunctionDeclaration) => {
  const nodes = descendants(kernel);
  const stored = nodes.flatMap((node) => (node.kind === "assign" && node.target.kind !== "name" ? node.value : []));
  const places = new Set(nodes.flatMap((node) => (node.kind === "index" ? descendants(node.index) : [])));
  return new Set(
    stored
      .flatMap(descendants)
      .flatMap((node) => (node.kind === "name" && !places.has(node) ? [...namesIn(node)] : [])),
  );
});

/** The only parameter that has the length's value, unless the kernel has another use for it. */
function parameterWith(facts: ProgramFacts, trial: Trial, axis: Axis, work: number): string | undefined {
  const { kernel, run } = trial;
  // In a square image the width equals the height, but it is not the limit along y.
  const taken = AXES.map((each) => each !== axis && tracedLength(facts, trial, each, ""));
  const [name, other] = run.integers.flatMap((each) =>
    each.value === work && !taken.includes(each.name) ? each.name : [],
  );
  if (!name || other || isAssignedIn(kernel, new Set([name]))) return undefined;
  const sources = gridSizesOf(facts, trial).map((size) => [...variablesIn(size)].join());
  const isEqualByChance = (each: Axis): boolean =>
    each !== axis &&
    trial.case.scenario.rounding[each]?.work === work &&
    (!sources[axis] || sources[each] !== sources[axis]);
  if (AXES.some(isEqualByChance)) return undefined;
  // Chosen values are all alike, so there an equal value says little.
  const isTelling = !(run.shape.gridBasis[axis] & NOT_OWN) && !namesOfData(kernel).has(name);
  return isTelling || GUESS.isLength(name) ? name : undefined;
}

/** @param workOf How many threads along the axis have something to do in a trial, where that is known. */
export function limitAlong(
  facts: ProgramFacts,
  trials: readonly Trial[],
  axis: Axis,
  memoryKey: string,
  workOf: (trial: Trial) => number | undefined,
): Limit | undefined {
  const limits = trials.map((trial): Limit | undefined => {
    const traced = tracedLength(facts, trial, axis, memoryKey);
    const work = workOf(trial);
    const text = traced ?? (work === undefined ? undefined : parameterWith(facts, trial, axis, work));
    return text === undefined ? undefined : { text, isTraced: traced !== undefined };
  });
  const [first] = limits;
  const agrees = (trial: Trial, i: number): boolean => {
    const value = trial.run.integers.find(({ name }) => name === first!.text)?.value;
    const isParameter = trial.kernel.parameters.some(({ name }) => name === first!.text);
    // A launch that fits its data exactly shows no length, but passes one all the same.
    return limits[i]?.text === first!.text || (isParameter && (workOf(trial) ?? value) === value);
  };
  return first && trials.every(agrees) ? { ...first, isTraced: limits.every((each) => each?.isTraced) } : undefined;
}
