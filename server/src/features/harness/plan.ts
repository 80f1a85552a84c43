// Plans one call of a kernel, or of a host function that launches some.
import * as l10n from "@vscode/l10n";
import type { ProgramFacts } from "../../analysis/facts";
import { reachOf } from "../../analysis/harness/reach";
import { signatureOf, type Input, type Slot } from "../../analysis/harness/signature";
import { callKernel, type Subject, type Values } from "../../analysis/harness/subject";
import { blocksAlong, gridOf } from "../../analysis/harness/grid";
import { simpleName } from "../../analysis/interpreter/shapes";
import type { Dim3 } from "../../analysis/summary";
import { AXES, FROM_CALLER, GUESSED } from "../../analysis/values/basis";
import { macrosOf } from "../macros";
import { isValidBlock, printBlock, roundValues, suggestedBlock } from "./blocks";
import { describeBuffers, literal } from "./buffers";
import { launchSiteOf } from "./constants";
import { definitionsIn, findEntry, lineOf, placeText, type Entry } from "./entries";
import { excerptOf } from "./excerpt";
import { sizeLike } from "./likeness";
import { caveatOn, describeMisfit, notesOn } from "./notes";
import { launchedValues } from "./numbers";
import { planReference } from "./reference";
import { chooseSizes, waitsForGrid, type Sizing, type Wishes } from "./sizing";
import { instancesOf, wholeNumberOf, type Instance } from "./templates";
import { HarnessRefusal, type HarnessOptions, type HarnessPlan, type PlannedLaunch, type PlannedScalar } from "./types";

/** What the file is compiled with. */
export type Flags = Pick<HarnessPlan, "includeFolders" | "defines">;

export interface Planning {
  readonly plan: HarnessPlan;
  readonly entry: Entry;
  readonly subject: Subject;
  readonly sizing: Sizing;
}

/** An index into more would overflow an `int`. */
const MOST_ELEMENTS = 2 ** 31 - 1;
const MOST_BLOCKS_DOWN = 65_535;
const RESERVED = ["grid", "block", "sharedBytes", "ww", "main", "argc", "argv", "each", "random", "std"];

export function instantiate(
  entry: Entry,
  options: HarnessOptions,
): { instance: Instance; subject: Subject; block?: Dim3 } {
  const { code, declaration, trial } = entry;
  const { like } = options;
  const isSame = like?.name === declaration.name;
  const chosen = options.block ?? (isSame && like.launch?.blockOrigin === "user" ? like.launch.block : undefined);
  const inherited = like?.templateArguments.filter(({ type }) => isSame || !type);
  const instances = instancesOf(entry, options.values ?? {}, inherited);
  let first: ReturnType<typeof instantiate> | undefined;
  for (const instance of instances) {
    const signature = signatureOf(code, declaration, instance.values);
    const subject = { ...code, declaration, templateArguments: instance.values, signature };
    if (declaration.space !== "global") return { instance, subject };
    const block = chosen ?? trial?.case.scenario.block?.size ?? suggestedBlock(subject, entry);
    first ??= { instance, subject, block };
    const call = callKernel(subject, roundValues(subject, entry), [1, 1, 1], block);
    if (instances.length === 1 || reachOf(call, [{}], "first").misfits.length === 0)
      return { instance, subject, block };
  }
  return first!;
}

function fixedValues({ signature, declaration }: Subject, { values = {} }: HarnessOptions): Values {
  const fixed = new Map<string, number>();
  for (const [name, text] of Object.entries(values)) {
    if (declaration.templateParameters?.some((parameter) => parameter.name === name)) continue;
    const slot = signature.numbers.find((each) => each.path === name);
    const isMadeUp = /^#?(items|blocks)[XYZ]?$/.test(name) && !slot;
    if (!slot && !isMadeUp) {
      const known = [
        ...(declaration.templateParameters ?? []).map((each) => each.name),
        ...signature.numbers.map((each) => each.path),
      ];
      throw new HarnessRefusal(
        l10n.t("'{0}' has no number called {1}. It has: {2}.", declaration.name, name, known.join(", ") || "-"),
      );
    }
    const value = slot?.type.isFloat ? Number(text.replace(/(?<=[\d.])f$/i, "") || NaN) : wholeNumberOf(name, text);
    if (!Number.isFinite(value)) throw new HarnessRefusal(l10n.t("{0} needs a number, not '{1}'.", name, text));
    const { size = 4, isSigned = true, isFloat = false } = slot?.type ?? {};
    const most = 2 ** (8 * size - Number(isSigned));
    if (!isFloat && (value >= most || value < (isSigned ? -most : 0)))
      throw new HarnessRefusal(l10n.t("{0} cannot hold {1}.", name, text));
    fixed.set(isMadeUp ? name.replace(/^#?/, "#") : name, value);
  }
  return fixed;
}

/** A variable's name for each path, clear of the program's macros and of each other. */
function namer({ unit, declaration, signature }: Subject): (path: string) => string {
  const taken = new Set([...RESERVED, declaration.name, ...macrosOf(unit).map(({ name }) => name)]);
  for (const { name, isSymbol } of signature.inputs) if (isSymbol) taken.add(name);
  const names = new Map<string, string>();
  return (from) => {
    if (from.startsWith("grid.") && !signature.numbers.some((slot) => slot.path === from)) return from;
    let name = names.get(from);
    if (!name) {
      for (name = from.replace(/^#|\]/g, "").replace(/[.[]/g, "_"); taken.has(name);) name += "_";
      names.set(from, name);
      taken.add(name);
    }
    return name;
  };
}

function describeScalars(
  wishes: Wishes,
  sizing: Sizing,
  nameOf: (path: string) => string,
  like?: HarnessPlan,
): PlannedScalar[] {
  const { subject, scenario, fixed } = wishes;
  const { sizes, derived } = sizing.numbers;
  const { values } = sizing.layout;
  const own = launchedValues(subject, scenario);
  const originOf = (name: string): PlannedScalar["origin"] =>
    fixed.has(name)
      ? "user"
      : own.get(name) === values.get(name)
        ? "program"
        : (like?.scalars.find((each) => each.path === name)?.origin ?? "assumed");
  const largest = sizes.toSorted((a, b) => values.get(b)! - values.get(a)!)[0];
  const scalars = subject.signature.numbers.map(({ path: name, spelling, type, isEnumeration }): PlannedScalar => {
    const value = values.get(name)!;
    const from = fixed.has(name) ? undefined : derived.get(name);
    const factors = typeof from === "number" ? [...(from > 1 ? [from] : []), nameOf(largest!)] : from?.map(nameOf);
    const text =
      factors?.join(" * ") ??
      (isEnumeration ? `${spelling}(${value})` : type.name === "bool" ? String(value !== 0) : String(value));
    const role = from ? "derived" : sizes.includes(name) || derived.has(name) ? "size" : "setting";
    return {
      path: name,
      name: nameOf(name),
      type: spelling,
      value,
      text,
      isFloat: type.isFloat,
      role,
      origin: originOf(name),
    };
  });
  const madeUp = sizing.madeUp.map((name): PlannedScalar => ({
    path: name,
    name: nameOf(name),
    type: "int",
    ...literal(values.get(name)!),
    isFloat: false,
    role: "grid",
    origin: originOf(name),
  }));
  return [...scalars, ...madeUp];
}

function describeLaunch(
  { block, scenario }: Wishes,
  sizing: Sizing,
  nameOf: (path: string) => string,
): Omit<PlannedLaunch, "blockOrigin"> {
  const { values, reach } = sizing.layout;
  const grid = AXES.map((axis) => {
    const rule = sizing.rule[axis];
    const work = rule?.work.map(nameOf).join(" * ") ?? "1";
    const text = rule && rule.perBlock > 1 ? `(${work} + ${rule.perBlock - 1}) / ${rule.perBlock}` : work;
    return { value: blocksAlong(rule, values), text };
  });
  const isAsLaunched = scenario?.block?.size.join() === block!.join() && scenario.sharedBytes?.basis === 0;
  const isUntraced = reach.dynamicSharedBytes > 0 && reach.probes.some(({ isOwnUntraced }) => isOwnUntraced);
  const given = isAsLaunched ? scenario.sharedBytes.value : isUntraced ? 32 * 1024 : 0;
  const sharedBytes = Math.max(given, reach.dynamicSharedBytes);
  return { grid, block: block!, sharedBytes, isCooperative: waitsForGrid(sizing.layout) };
}

function describeInputs(
  inputs: readonly Input[],
  nameOf: (path: string) => string,
): Pick<HarnessPlan, "variables" | "arguments"> {
  const textOf = (slot: Slot): string =>
    slot.kind === "number" ? nameOf(slot.path) : `${slot.cast ? `(${slot.cast})` : ""}${nameOf(slot.path)}.get()`;
  const isPlain = ({ name, slots }: Input): boolean => slots[0]?.path === name;
  const variables = inputs
    .filter((input) => !isPlain(input) || input.isSymbol)
    .map((input) => ({
      name: nameOf(isPlain(input) ? `${input.name}.copy` : input.name),
      type: input.spelling,
      assignments: input.slots.map((slot) => ({ path: slot.path.slice(input.name.length), text: textOf(slot) })),
      symbol: input.isSymbol ? input.name : undefined,
    }));
  const passed = inputs.filter(({ isSymbol }) => !isSymbol);
  return {
    variables,
    arguments: passed.map((input) => (isPlain(input) ? textOf(input.slots[0]!) : nameOf(input.name))),
  };
}

/** The analyser has shown that it leaves its buffers under the program's own launch. */
function isKnownToOverrun({ deviceFaults }: ProgramFacts, { trial }: Entry): boolean {
  return deviceFaults.some(
    ({ fault, trial: { kernel } }) =>
      kernel === trial?.kernel &&
      fault.kind === "overrun" &&
      fault.touch.space === "global" &&
      !(fault.basis & (FROM_CALLER | GUESSED)),
  );
}

export function makePlan(facts: ProgramFacts, flags: Flags, options: HarnessOptions, isForTuning = false): Planning {
  if (options.block && !isValidBlock(options.block))
    throw new HarnessRefusal(l10n.t("No GPU runs a block of {0} threads.", printBlock(options.block)));
  const entry = findEntry(facts, options, isForTuning);
  const { code, declaration, trial } = entry;
  const { like, scale = "small" } = options;
  const { instance, subject, block } = instantiate(entry, options);
  const fixed = fixedValues(subject, options);
  const isHeldToAnySize = !block || isKnownToOverrun(facts, entry);
  const args = launchSiteOf(facts, entry)?.expression.args ?? [];
  const passed = new Map(args.map((arg, i) => [declaration.parameters[i]?.name ?? "", simpleName(arg) ?? ""]));
  const wishes: Wishes = { subject, block, scenario: trial?.case.scenario, passed, scale, fixed, isHeldToAnySize };
  const sizing: Sizing & Partial<ReturnType<typeof sizeLike>> = like ? sizeLike(wishes, like) : chooseSizes(wishes);
  const empty = sizing.numbers.sizes.concat(sizing.madeUp).find((name) => sizing.layout.values.get(name)! < 1);
  if (empty) throw new HarnessRefusal(l10n.t("{0} is a size, so it needs to be at least 1.", empty.replace("#", "")));

  const nameOf = namer(subject);
  const scalars = describeScalars(wishes, sizing, nameOf, like);
  const isExact = like ? like.name === declaration.name : isHeldToAnySize;
  const buffers = describeBuffers({ subject, sizing, twins: sizing.twins, isExact, nameOf });
  const huge = buffers.find(({ count }) => !(count.value <= MOST_ELEMENTS));
  if (huge)
    throw new HarnessRefusal(l10n.t("{0} would need more than 2^31 elements. Choose smaller sizes.", huge.path));

  const grid = gridOf(sizing.rule, sizing.layout.values);
  if (grid[0] > MOST_ELEMENTS || Math.max(grid[1], grid[2]) > MOST_BLOCKS_DOWN)
    throw new HarnessRefusal(l10n.t("No GPU runs a grid of {0} blocks. Choose smaller sizes.", grid.join("×")));

  const isUsers =
    options.block !== undefined || (like?.name === declaration.name && like.launch?.blockOrigin === "user");
  const blockOrigin = isUsers ? "user" : trial?.case.scenario.block?.basis === 0 ? "program" : "assumed";
  const templateArguments = instance.planned;
  const names = templateArguments.map(({ name, text }) => name || text);
  const specialisation =
    declaration.specialisation && /<.*?>(?= \()/.exec(code.unit.tokens(declaration.span).slice(3).join(" "))?.[0];
  const plan: Omit<HarnessPlan, "notes"> = {
    name: declaration.name,
    file: code.unit.locate(declaration.nameSpan).file.path,
    line: lineOf(code.unit, declaration),
    included: entry.included,
    ...flags,
    namespace: declaration.scope.filter(Boolean),
    callee: declaration.name + (specialisation ?? (names.length > 0 ? `<${names.join(", ")}>` : "")),
    templateArguments,
    scalars,
    buffers,
    tables: subject.signature.tables.map(({ name, spelling, count }) => ({ name, type: spelling, count })),
    ...describeInputs(subject.signature.inputs, nameOf),
    launch: block && { ...describeLaunch(wishes, sizing, nameOf), blockOrigin },
    missing: [
      ...templateArguments.flatMap(({ name, type = "typename", text }) => (text ? [] : [{ path: name, type }])),
      ...subject.signature.inputs.flatMap(({ gaps }) => gaps),
    ],
    faults: sizing.misfits.filter(({ kind }) => kind !== "past-end" || isExact).map(describeMisfit),
  };
  const site = trial && placeText(facts.locate(trial.launch.span));
  const enlarged = isExact ? [] : sizing.misfits.filter(({ kind }) => kind === "past-end");
  const longer = enlarged.map((misfit) => l10n.t("{0} It was made longer.", describeMisfit(misfit)));
  const whole = {
    ...plan,
    notes: [...notesOn(plan, sizing, site), ...longer],
    caveat: longer[0] ?? caveatOn(plan, sizing),
  };
  const reference =
    options.reference === undefined ? undefined : planReference(code, options.reference, whole, instance.values);
  const references = definitionsIn(code.unit).filter(({ name }) => name === reference?.name.split("::").at(-1));
  const named = templateArguments.flatMap(({ text }) => text.match(/\w+/g) ?? []);
  const excerpt = excerptOf(entry, [declaration, ...references], named);
  return { plan: { ...whole, reference, excerpt }, entry, subject, sizing };
}
