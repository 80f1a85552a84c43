// Tells a call's sizes, which the harness may choose, from its other numbers.
import { axisNamed, floatNamed, GUESS, integerNamed, namesBins, namesPitch } from "../../analysis/guesses";
import { DYES } from "../../analysis/harness/contents";
import { productOf, productsOf } from "../../analysis/harness/formulas";
import type { Started } from "../../analysis/harness/probe";
import { reachOf } from "../../analysis/harness/reach";
import { namesReachedFrom, partsOf, type NumberSlot } from "../../analysis/harness/signature";
import type { Call, Subject, Values } from "../../analysis/harness/subject";
import type { Scenario } from "../../analysis/scenario";
import type { Dim3 } from "../../analysis/summary";
import { NOT_OWN, type Basis } from "../../analysis/values/basis";
import { constantOf } from "../../analysis/values/scalar";
import { BOOL, type Type } from "../../analysis/values/types";
import { numberValue, type Value } from "../../analysis/values/value";
import { namedBuffers } from "./layout";

export interface Numbers {
  readonly sizes: readonly string[];
  /** Each is the product of some sizes, or else this many times the largest. */
  readonly derived: ReadonlyMap<string, readonly string[] | number>;
  readonly settings: Values;
  /** Numbers that may say how many things an index chooses among, the likeliest first. */
  readonly idle: readonly string[];
  /** How deep the loops go that sizes bound. */
  readonly loopDepth: number;
  /** The buffers whose addresses a size goes into. */
  readonly tables: ReadonlySet<string>;
}

const PLAIN_FLOATS = [0.5, 0.75, 0.25, 0.875];
const SMALL = 64;
const MODEST = 1024;
const PLAIN_INTEGER = 3;
const VECTOR_LENGTHS = [1, 2, 4, 8];

/** The integers that the launch passes, where the program's own values fix them. */
export function launchedValues(
  { signature }: Subject,
  scenario: Scenario | undefined,
  unwanted: Basis = NOT_OWN,
): Values {
  const values = new Map<string, number>();
  const visit = (path: string, type: Type, value: Value | undefined): void => {
    const known = value?.kind === "number" && !(value.basis & unwanted) ? constantOf(value.scalar) : undefined;
    if (known !== undefined) values.set(path, known);
    if (value?.kind === "aggregate")
      for (const [key, inner, of] of partsOf(path, type)) visit(inner, of, value.parts.get(key));
  };
  signature.inputs.forEach(({ name, type, isSymbol }, i) =>
    visit(name, type, isSymbol ? scenario?.constants?.get(name) : scenario?.args[i]),
  );
  return values;
}

export function withDerived(
  { sizes, derived, settings }: Pick<Numbers, "sizes" | "derived" | "settings">,
  chosen: Values,
): Values {
  const values = new Map([...settings, ...chosen]);
  const largest = Math.max(1, ...sizes.map((name) => values.get(name)!));
  for (const [name, from] of derived)
    if (!chosen.has(name)) values.set(name, typeof from === "number" ? from * largest : productOf(from, values));
  return values;
}

/** Marks the kernels' arguments that have one of these values. */
function dyed(call: Call, dyes: ReadonlyMap<number, Basis>): Call {
  const dye = (value: Value | undefined): Value | undefined => {
    if (value?.kind === "number") return numberValue(value.type, value.scalar, dyes.get(value.scalar as number) ?? 0);
    if (value?.kind !== "aggregate") return value;
    return { ...value, parts: new Map([...value.parts].map(([key, part]) => [key, dye(part)!])) };
  };
  const launches = call.launches.map(({ execution, ...rest }): Started => {
    const { args, constants = [] } = execution.scenario;
    const named = new Map([...constants].map(([name, value]) => [name, dye(value)]));
    return {
      ...rest,
      execution: { ...execution, scenario: { ...execution.scenario, args: args.map(dye), constants: named } },
    };
  });
  return { ...call, launches };
}

interface Influence {
  readonly onAddresses: boolean;
  readonly onOwnArrays: boolean;
  readonly onBounds: boolean;
  readonly onLoops: boolean;
}

function influences(
  call: Call,
  values: Values,
  names: readonly string[],
): Pick<Numbers, "loopDepth" | "tables"> & { of: Map<string, Influence> } {
  const tables = new Set<string>();
  const of = new Map<string, Influence>();
  let loopDepth = 0;
  for (let first = 0; first < names.length; first += DYES.length) {
    const batch = names.slice(first, first + DYES.length);
    const dyes = new Map(batch.map((name, i) => [values.get(name)!, DYES[i]!]));
    const { uses, probes } = reachOf(dyed(call, dyes), [{}], "first");
    const nests = probes.flatMap((probe) => probe.nests);
    const any = DYES.reduce((all, dye) => all | dye);
    for (const [buffer, { basis }] of uses) if (basis & any) tables.add(buffer);
    loopDepth = Math.max(loopDepth, ...nests.map((nest) => nest.filter((basis) => basis & any).length));
    for (const [i, name] of batch.entries()) {
      const isDyed = (basis: Basis): boolean => (basis & DYES[i]!) !== 0;
      of.set(name, {
        onAddresses: [...uses.values()].some(({ basis }) => isDyed(basis)),
        onOwnArrays: probes.some(({ ownBasis }) => isDyed(ownBasis)),
        onBounds: probes.some(({ boundBasis }) => isDyed(boundBasis)),
        onLoops: nests.flat().some(isDyed),
      });
    }
  }
  return { of, loopDepth, tables };
}

export interface Evidence {
  readonly subject: Subject;
  readonly scenario?: Scenario;
  readonly passed?: ReadonlyMap<string, string>;
  /** Absent for a host function. */
  readonly block?: Dim3;
  /** The user's values for what turn out to be settings. */
  readonly fixed: Values;
  readonly callWith: (values: Values) => Call;
}

/** What can be told without running anything. A slot that is left out may be a size. */
export function plainSettings({
  subject,
  scenario,
  block,
  passed,
}: Pick<Evidence, "subject" | "scenario" | "block" | "passed">): Map<string, number> {
  const { numbers } = subject.signature;
  const own = launchedValues(subject, scenario);
  const works = [
    ...(scenario?.rounding.map((each) => each?.work) ?? []),
    ...(scenario?.grid.map((each) => each?.value) ?? []),
  ];
  const isWork = (value: number): boolean =>
    value > 1 && [1, ...own.values()].some((other) => other > 0 && works.includes(value * other));
  const floats = numbers.filter(({ type }) => type.isFloat);
  const settingOf = (slot: NumberSlot): number | undefined => {
    const { path, type, isEnumeration } = slot;
    if (type.isFloat) return floatNamed(path) ?? PLAIN_FLOATS[floats.indexOf(slot) % PLAIN_FLOATS.length];
    const value = own.get(path);
    if (type === BOOL || type.size < 2 || isEnumeration) return value ?? Number(!isEnumeration);
    const named = integerNamed(path) ?? (path.length === 1 ? integerNamed(passed?.get(path) ?? path) : undefined);
    if (value === undefined) return named ?? (GUESS.isBlockWidth(path) ? block?.[0] : undefined);
    if (isWork(value) && (named === undefined || value > SMALL)) return undefined;
    return named !== undefined || value <= SMALL || block?.includes(value) ? value : undefined;
  };
  return new Map(numbers.flatMap((slot) => (settingOf(slot) === undefined ? [] : [[slot.path, settingOf(slot)!]])));
}

export function classifyNumbers(evidence: Evidence): Numbers {
  const { subject, scenario, block, fixed, callWith } = evidence;
  const { numbers, pointers } = subject.signature;
  const own = launchedValues(subject, scenario);
  const settings = plainSettings(evidence);
  for (const name of settings.keys()) if (fixed.has(name)) settings.set(name, fixed.get(name)!);
  const open = numbers.map(({ path }) => path).filter((path) => !settings.has(path));
  const valuesWith = (valueOf: (name: string, i: number) => number): Values =>
    new Map([...open.map((name, i): [string, number] => [name, valueOf(name, i)]), ...settings]);

  const trial = valuesWith((_, i) => (open.length > 3 ? 40 + 8 * i : 768 - 256 * i));
  const call = callWith(trial);
  const { of, loopDepth, tables } = influences(call, trial, open);
  const used = namesReachedFrom(subject.program, subject.declaration);
  const isOneBlock =
    block && ![...reachOf(call, [{}], "first").probes[0]!.run.builtIns].some((name) => name.startsWith("blockIdx"));
  const fitsWith = (name: string, value: number): boolean =>
    !reachOf(callWith(new Map([...valuesWith(() => SMALL), [name, value]])), [{}], "first").misfits.some(
      ({ kind }) => kind === "overrun" || kind === "shared",
    );
  const unseenWith = (name: string, value: number): number => {
    const { uses } = reachOf(callWith(new Map([...trial, [name, value]])), [{}], "first");
    return [...namedBuffers(subject)].filter((path) => !uses.has(path)).length;
  };
  /** As a filter's radius does, which leads outside the data in most rounds of its loop. */
  const hidesAccesses = (name: string): boolean => {
    const isDivisor = `${subject.unit.tokens(subject.declaration.span).join(" ")} `.includes(`/ ${name} `);
    const unseen = block && !isDivisor ? unseenWith(name, MODEST) : 0;
    return unseen > 0 && unseenWith(name, PLAIN_INTEGER) < unseen;
  };
  const tried = launchedValues(subject, scenario, 0);
  /** The launch makes its block as wide as a row, and no guard would stop a wider one. */
  const setsBlock = (name: string): boolean =>
    block !== undefined &&
    scenario?.block?.size.join() === block.join() &&
    scenario.block.basis !== 0 &&
    VECTOR_LENGTHS.some((length) => tried.get(name) === length * block[0]);
  for (const name of open) {
    const { onAddresses, onOwnArrays, onBounds, onLoops } = of.get(name)!;
    const last = name.replace(/^.*\./, "");
    let value: number | undefined;
    if (block && used.has(last) && !onAddresses && !onOwnArrays && !onBounds && !GUESS.isLength(last))
      value = PLAIN_INTEGER;
    else if (own.get(name)! <= MODEST && !onAddresses && !onBounds && used.has(last)) value = own.get(name);
    else if (!GUESS.isLength(last) && hidesAccesses(name)) value = PLAIN_INTEGER;
    else if (onAddresses && !onBounds && setsBlock(name)) value = tried.get(name);
    else if (isOneBlock && !onLoops) value = block[0];
    else if (onOwnArrays && !fitsWith(name, 2 ** 15))
      value = [256, 128, 64, 32, 16, 8, 4].find((each) => fitsWith(name, each));
    if (value !== undefined) settings.set(name, fixed.get(name) ?? own.get(name) ?? value);
  }

  // A filter in constant memory has room for only so many taps.
  for (const [name, value] of settings)
    if (value === PLAIN_INTEGER && !own.has(name) && !fixed.has(name))
      settings.set(name, [value, 2, 1].find((each) => fitsWith(name, each)) ?? value);

  const left = open.filter((name) => !settings.has(name));
  const derived = new Map<string, readonly string[] | number>();
  const countsBytes = subject.unit.tokens(subject.declaration.span).includes("char");
  for (const name of left.toSorted((a, b) => (own.get(b) ?? 0) - (own.get(a) ?? 0))) {
    const smaller = left.filter((other) => own.get(other)! < own.get(name)! && !namesPitch(other));
    const factors = productsOf(smaller, 1).find((terms) => productOf(terms, own) === own.get(name));
    const unit = countsBytes && GUESS.isPitch(name) ? Math.max(1, ...pointers.map(({ size }) => size)) : 1;
    if (factors) derived.set(name, factors);
    else if (namesPitch(name) && left.some((other) => !namesPitch(other))) derived.set(name, unit);
  }
  // The shapes of several matrices have to agree in ways that nothing states, and do if all are square.
  const inStructs = left.filter((name) => name.includes(".") && !derived.has(name));
  const sides = left.filter((name) => axisNamed(name)! < 2 && !derived.has(name));
  const areInStructs = new Set(inStructs.map((name) => name.split(".")[0])).size > 1;
  const [first, ...others] = areInStructs ? inStructs : sides.length > 3 ? sides : [];
  for (const name of others) derived.set(name, [first!]);
  const sizes = left.filter((name) => !derived.has(name));
  const idle = [
    ...[...settings.keys()].filter(namesBins),
    ...sizes.filter((name) => !of.get(name)!.onAddresses && !of.get(name)!.onLoops).reverse(),
  ];
  return { sizes, derived: new Map([...derived].reverse()), settings, idle, loopDepth, tables };
}
