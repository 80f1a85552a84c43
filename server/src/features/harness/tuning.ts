// What can be swept in a kernel, and each variant as a plan of its own.
import * as l10n from "@vscode/l10n";
import { runKernel } from "../../analysis/device/kernel";
import { WARP_SIZE } from "../../analysis/device/trace";
import type { ProgramFacts } from "../../analysis/facts";
import { onceEach } from "../../source/remembering";
import { volume } from "../../analysis/scenario";
import type { Dim3 } from "../../analysis/summary";
import { textAt, type Location, type SourceFile } from "../../source/file";
import { isValidBlock, parseBlock, printBlock, suggestedBlock } from "./blocks";
import { constantsIn, definitionsAt, launchSiteOf } from "./constants";
import { findEntry } from "./entries";
import { instantiate, makePlan, type Flags, type Planning } from "./plan";
import { wholeNumberOf } from "./templates";
import { HarnessRefusal, type HarnessOptions, type Knob, type Variant } from "./types";

/** Analyses the file with these texts, by path, in place of those that it has. */
export type Read = (edited?: ReadonlyMap<string, SourceFile>) => ProgramFacts;
export type Choices = Variant["choices"];

export interface Edit {
  readonly location: Location;
  readonly text: string;
}

export interface Tunable {
  readonly read: Read;
  readonly facts: ProgramFacts;
  readonly flags: Flags;
  readonly options: HarnessOptions;
  readonly base: Planning;
}

interface Site extends Pick<Knob, "name" | "kind" | "current"> {
  /** None for a template argument that no launch spells. */
  readonly digits: readonly Location[];
}

export const BLOCK = "block";
const FLAT_BLOCKS = [32, 64, 96, 128, 192, 256, 384, 512, 768, 1024];
const POWERS = [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024];

export const sitesOf: (tunable: Tunable) => readonly Site[] = onceEach(({ facts, flags, base: { entry, plan } }) => {
  const launch = launchSiteOf(facts, entry);
  const host = launch && definitionsAt(launch);
  const { callee, configuration = [] } = launch?.expression ?? {};
  const written = callee?.kind === "name" ? textAt(launch!.unit.locate(callee.span)) : "";
  const start = callee ? launch!.unit.locate(callee.span) : undefined;
  const places = [...written.matchAll(/(?<=[<,]\s*)[^<>,\s]([^<>,]*[^<>,\s])?/g)].map(
    ({ index, 0: text }): Location => ({
      file: start!.file,
      start: start!.start + index,
      end: start!.start + index + text.length,
    }),
  );
  const templates = plan.templateArguments.flatMap(({ name, type, text }, i): Site[] =>
    type && /^(\d+|true|false)$/.test(text)
      ? [{ name, kind: "template", current: text, digits: places[i] ? host!.digitsOf(places[i]) : [] }]
      : [],
  );
  const ofBlock = configuration[1] && host!.numbersBehind([launch!.unit.locate(configuration[1].span)], true);
  const keyOf = (digits: readonly Location[]): string =>
    digits.map(({ file, start }) => `${file.path} ${start}`).join();
  const constants = [...new Map([...(ofBlock ?? []), ...constantsIn(entry)])]
    .filter(([name]) => !flags.defines.some((define) => define.split("=")[0] === name) && name !== BLOCK)
    .filter(
      ([name, digits]) => !templates.some((other) => other.name === name || keyOf(other.digits) === keyOf(digits)),
    )
    .map(([name, digits]): Site => ({ name, kind: "constant", current: textAt(digits.at(-1)!), digits }));
  return [...constants, ...templates];
});

export function edited(edits: readonly Edit[]): Map<string, SourceFile> {
  const files = new Map<string, SourceFile>();
  const distinct = new Map(edits.map((edit) => [`${edit.location.file.path} ${edit.location.start}`, edit]));
  for (const { location, text } of [...distinct.values()].sort((a, b) => b.location.start - a.location.start)) {
    const file = files.get(location.file.path) ?? location.file;
    files.set(file.path, { ...file, text: file.text.slice(0, location.start) + text + file.text.slice(location.end) });
  }
  return files;
}

export interface Change {
  readonly edits: readonly Edit[];
  readonly facts: ProgramFacts;
  readonly options: HarnessOptions;
  readonly block: Dim3;
}

/** The source and the block that some choices come to. */
export function changeFor(tunable: Tunable, choices: Choices): Change {
  const { read, base } = tunable;
  const edits: Edit[] = [];
  const values = { ...tunable.options.values };
  for (const [name, text] of Object.entries(choices)) {
    if (name === BLOCK) continue;
    const site = sitesOf(tunable).find((each) => each.name === name);
    if (!site) {
      const known = [BLOCK, ...sitesOf(tunable).map((each) => each.name)].join(", ");
      throw new HarnessRefusal(
        l10n.t("'{0}' has nothing called {1} to sweep. It has: {2}.", base.plan.name, name, known),
      );
    }
    const value = String(wholeNumberOf(name, text));
    if (site.digits.length === 0 || name in values) values[name] = text;
    else if (value !== site.current) edits.push(...site.digits.map((location) => ({ location, text: value })));
  }
  const facts = edits.length > 0 ? read(edited(edits)) : tunable.facts;
  const options = { ...tunable.options, name: base.plan.name, line: base.plan.line, values, like: base.plan };
  if (choices[BLOCK] !== undefined) return { edits, facts, options, block: parseBlock(choices[BLOCK]) };

  const entry = findEntry(facts, options);
  const refused = entry.trial
    ? undefined
    : facts.invalidLaunches.find(({ launch }) => launch.kernel.at(-1) === base.plan.name);
  const { subject, block: launched } = instantiate(entry, options);
  const block = refused?.case.scenario.block?.size ?? launched!;
  // A launch that spells its block out does not follow a tile's size, as the kernel needs it to.
  const isSame = (a: Dim3): boolean => a.join() === base.plan.launch!.block.join();
  const follows =
    isSame(block) && base.plan.launch!.blockOrigin !== "user" && isSame(suggestedBlock(base.subject, base.entry));
  return { edits, facts, options, block: follows ? suggestedBlock(subject, entry) : block };
}

function suggestedBlocks({ sizing }: Planning): string[] {
  const { builtIns } = sizing.layout.reach.probes[0]!.run;
  const along = (axis: string, most: number): number[] =>
    builtIns.has(`threadIdx.${axis}`) ? POWERS.filter((each) => each <= most) : [1];
  if (along("y", 2).length + along("z", 2).length === 2) return FLAT_BLOCKS.map(String);
  const isCube = builtIns.has("threadIdx.z");
  const shapes = POWERS.filter((x) => x >= (isCube ? 8 : 2)).flatMap((x) =>
    along("y", isCube ? 8 : 128).flatMap((y) => along("z", 8).map((z): Dim3 => [x, y, z])),
  );
  return shapes.filter((shape) => isValidBlock(shape) && volume(shape) >= (isCube ? 4 : 2) * WARP_SIZE).map(printBlock);
}

function suggestedValues({ current }: Site, countsThreads: boolean): string[] {
  if (/^(true|false)$/.test(current)) return ["false", "true"];
  const value = Number(current);
  if (value <= 1) return value === 0 ? ["0", "1"] : ["1", "2", "4", "8", "16"];
  const reach = countsThreads ? 32 : 4;
  const near = POWERS.filter(
    (each) =>
      each >= value / reach && each <= value * reach && (!countsThreads || value < WARP_SIZE || each >= WARP_SIZE),
  );
  return [...new Set([...near, value])].sort((a, b) => a - b).map(String);
}

export function knobsOf(tunable: Tunable): Knob[] {
  const { base } = tunable;
  const { block } = base.plan.launch!;
  const inKernel = constantsIn(base.entry);
  const sites = sitesOf(tunable).map((site) => {
    const value = Number(site.current);
    const other = String(value % 2 === 0 && value > 2 ? value / 2 : value * 2);
    const isTied = value > 0 && changeFor(tunable, { [site.name]: other }).block.join() !== block.join();
    return { site, isTied, isKernels: site.kind === "template" || inKernel.has(site.name) };
  });
  const readsBlock = base.sizing.layout.reach.probes.some(({ run }) =>
    [...run.builtIns].some((name) => name.startsWith("blockDim")),
  );
  const isFree = readsBlock && !sites.some(({ isTied, isKernels }) => isTied && isKernels);
  return [
    { name: BLOCK, kind: "block", current: printBlock(block), suggested: suggestedBlocks(base), isUsual: isFree },
    // A constant that only sets the block is swept as the block.
    ...sites
      .filter(({ isKernels }) => isKernels)
      .map(({ site, isTied }): Knob => {
        const { name, kind, current } = site;
        return {
          name,
          kind,
          current,
          suggested: suggestedValues(site, isTied && Number(current) === volume(block)),
          isUsual: isTied,
        };
      }),
  ];
}

/** Faults that a run may hide, since the output can be right by luck. */
const hazardsOf = onceEach(({ subject, sizing }: Planning): string[] => {
  const { faults } = runKernel(
    subject.program,
    subject.declaration,
    sizing.layout.call.launches[0]!.execution.scenario,
  );
  return faults.flatMap((fault) =>
    fault.kind === "race"
      ? l10n.t("Two threads race on {0}.", fault.first.array)
      : fault.kind === "divergence"
        ? l10n.t("Some threads miss a barrier.")
        : [],
  );
});

export function planChange({ flags }: Tunable, { facts, options, block }: Change): Planning {
  return makePlan(facts, flags, { ...options, block });
}

export function variantOf(tunable: Tunable, choices: Choices): Variant {
  const change = changeFor(tunable, choices);
  let planning: Planning;
  try {
    planning = planChange(tunable, change);
  } catch (error) {
    if (error instanceof HarnessRefusal) return { choices, dropped: error.message };
    throw error;
  }
  const { plan } = planning;
  const known = [...tunable.base.plan.faults, ...hazardsOf(tunable.base)];
  const isNew = (fault: string): boolean => !known.includes(fault);
  const dropped = plan.faults.find(isNew) ?? hazardsOf(planning).find(isNew);
  const texts = Object.fromEntries([...edited(change.edits)].map(([file, { text }]) => [file, text]));
  return dropped ? { choices, dropped } : { choices, plan, texts };
}
