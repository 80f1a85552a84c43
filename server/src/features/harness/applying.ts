// The edits that make a variant the user's own code. Each is checked by analysing the edited text.
import * as l10n from "@vscode/l10n";
import type { ProgramFacts } from "../../analysis/facts";
import { blocksAlong } from "../../analysis/harness/grid";
import { volume, type Scenario } from "../../analysis/scenario";
import type { Dim3 } from "../../analysis/summary";
import { AXES, type Axis } from "../../analysis/values/basis";
import { positionAt, textAt } from "../../source/file";
import type { Expression, LaunchExpression } from "../../syntax/ir";
import { descendants, nodesOfKind } from "../../syntax/walk";
import { printBlock } from "./blocks";
import { definitionsAt, launchSiteOf, type LaunchSite } from "./constants";
import { findEntry, placeText } from "./entries";
import type { Planning } from "./plan";
import { changeFor, edited, planChange, type Choices, type Edit, type Tunable } from "./tuning";
import type { Application } from "./types";

/** The x, y and z of a `dim3`, as far as they are written, wherever that is. */
function extentsOf(site: LaunchSite, expression: Expression | undefined): readonly Expression[] {
  if (expression?.kind === "call" && textAt(site.unit.locate(expression.callee.span)) === "dim3")
    return expression.args;
  if (expression?.kind === "list") return expression.items.map(({ value }) => value);
  const variable = expression?.kind === "name" ? definitionsAt(site).variable(expression.name[0]!.text) : undefined;
  const { constructorArguments, initialiser } = variable ?? {};
  if (constructorArguments) return constructorArguments;
  return initialiser && initialiser.kind !== "name" ? extentsOf(site, initialiser) : expression ? [expression] : [];
}

function blockEdits(site: LaunchSite, old: Dim3, block: Dim3): Edit[] {
  const extents = extentsOf(site, site.expression.configuration[1]);
  return AXES.flatMap((axis) =>
    extents[axis] && old[axis] !== block[axis]
      ? definitionsAt(site)
          .digitsOf(site.unit.locate(extents[axis].span))
          .map((location) => ({ location, text: String(block[axis]) }))
      : [],
  );
}

/** For a grid such as `(n + 255) / 256`, and shared memory such as `256 * sizeof(float)`. */
function literalEdits(site: LaunchSite, base: Planning, variant: Planning): Edit[] {
  const [grid, , shared] = site.expression.configuration;
  const replace = (root: Expression | undefined, changes: ReadonlyMap<number, number>): Edit[] =>
    (root ? descendants(root) : []).flatMap((node) =>
      node.kind === "number" && changes.has(node.value) && site.unit.isEditable(node.span)
        ? {
            location: site.unit.locate(node.span),
            text: textAt(site.unit.locate(node.span)).replace(/^\d+/, String(changes.get(node.value))),
          }
        : [],
    );
  const ofGrid = extentsOf(site, grid).flatMap((extent, axis) => {
    const [old, now] = [base.sizing.rule[axis]?.perBlock ?? 1, variant.sizing.rule[axis]?.perBlock ?? 1];
    return old > 2 && old !== now
      ? replace(
          extent,
          new Map([
            [old, now],
            [old - 1, now - 1],
          ]),
        )
      : [];
  });
  const threads = new Map([[volume(base.plan.launch!.block), volume(variant.plan.launch!.block)]]);
  return [...ofGrid, ...replace(extentsOf(site, shared)[0], threads)];
}

/** Writes the launch's grid, block and shared memory afresh. */
function rewriting(site: LaunchSite, base: Planning, variant: Planning): Edit[] | undefined {
  const { unit, expression } = site;
  const { block, sharedBytes } = variant.plan.launch!;
  const textOf = (path: string): string | undefined => {
    const [name, ...fields] = path.split(".");
    const arg = expression.args[variant.entry.declaration.parameters.findIndex((each) => each.name === name)];
    const text = arg && textAt(unit.locate(arg.span));
    return text && [/^[\w.]+$/.test(text) ? text : `(${text})`, ...fields].join(".");
  };
  const isFixed = variant.sizing.rule.every((rule) => !rule || rule.work[0]!.startsWith("#blocks"));
  const counts = AXES.map((axis) => {
    const rule = variant.sizing.rule[axis];
    const factors = rule?.work.map(textOf) ?? ["1"];
    if (factors.includes(undefined)) return undefined;
    return rule && rule.perBlock > 1
      ? `(${factors.join(" * ")} + ${rule.perBlock - 1}) / ${rule.perBlock}`
      : factors.join(" * ");
  });
  if (!isFixed && counts.includes(undefined)) return undefined;
  const dim3 = (parts: readonly (string | number | undefined)[]): string => {
    const written = parts.slice(0, parts.findLastIndex((part) => String(part) !== "1") + 1);
    return written.length > 1 ? `dim3(${written.join(", ")})` : String(written[0] ?? 1);
  };
  const texts = [
    isFixed ? undefined : dim3(counts),
    dim3(block),
    sharedBytes === base.plan.launch!.sharedBytes ? undefined : String(sharedBytes),
  ];
  return texts.flatMap((text, i) => {
    const part = expression.configuration[i];
    return text !== undefined && part ? [{ location: unit.locate(part.span), text }] : [];
  });
}

/** The launch, and those of its function that repeat it, as after a warm-up. */
function sitesLike(site: LaunchSite): LaunchSite[] {
  const spell = ({ callee, configuration }: LaunchExpression): string =>
    [callee, ...configuration.slice(0, 2)].flatMap(({ span }) => site.unit.tokens(span)).join(" ");
  return nodesOfKind(site.owner, "launch")
    .filter((expression) => spell(expression) === spell(site.expression))
    .map((expression) => ({ ...site, expression }));
}

function launchesLeft(facts: ProgramFacts, name: string, block: Dim3): string | undefined {
  const places = facts.trials.flatMap(({ kernel, launch, case: { scenario } }) =>
    launch && kernel.name === name && scenario.block?.size.join() !== block.join()
      ? placeText(facts.locate(launch.span))
      : [],
  );
  return places.length > 0
    ? l10n.t("It is still launched with another block at {0}.", [...new Set(places)].join(", "))
    : undefined;
}

function shapeOf({ grid, block, templateArguments }: Scenario): string {
  return JSON.stringify([grid.map((each) => each?.value), block?.size, templateArguments.length]);
}

function othersOf({ trials }: ProgramFacts, name: string): string {
  return trials.flatMap(({ kernel, case: each }) => (kernel.name === name ? [] : shapeOf(each.scenario))).join();
}

function faultsIn({ deviceFaults, hostFaults, invalidLaunches }: ProgramFacts): number {
  const wrong = deviceFaults.filter(({ fault }) =>
    ["overrun", "surplus", "short-grid", "race", "divergence"].includes(fault.kind),
  );
  return wrong.length + hostFaults.length + invalidLaunches.length;
}

/** Whether the edited program launches the kernel as the variant did, over the work that it had. */
function launchesLike({ base, facts }: Tunable, variant: Planning, after: ProgramFacts): boolean {
  const [old, now] = [base.entry, findEntry(after, { name: base.plan.name, line: base.plan.line })].map(
    ({ trial }) => trial?.case.scenario,
  );
  const { block, sharedBytes } = variant.plan.launch!;
  if (!old || !now || now.block?.size.join() !== block.join()) return false;
  const covers = (axis: Axis): boolean => {
    const [was, is] = [base.sizing.rule[axis], variant.sizing.rule[axis]];
    const [before, blocks] = [old.grid[axis]?.value, now.grid[axis]?.value];
    if (!was || !is || was.perBlock === is.perBlock) return before === blocks;
    const rounded = now.rounding[axis];
    if (rounded?.direction === "up" && old.rounding[axis]?.direction === "up") return rounded.perBlock === is.perBlock;
    const work = old.rounding[axis]?.work ?? before! * was.perBlock;
    const least = old.rounding[axis] || !is.isGuarded ? work : work - was.perBlock + 1;
    const most =
      blocksAlong({ ...is, work: ["work"] }, new Map([["work", work]])) + Number(old.rounding[axis]?.hasSpare ?? false);
    return blocks! * is.perBlock >= least && blocks! <= most;
  };
  const needs = variant.sizing.layout.reach.dynamicSharedBytes && sharedBytes;
  return AXES.every(covers) && (now.sharedBytes?.value ?? 0) >= needs && faultsIn(after) <= faultsIn(facts);
}

export function applicationOf(tunable: Tunable, choices: Choices): Application {
  const { read, facts, base } = tunable;
  const change = changeFor(tunable, choices);
  const variant = planChange(tunable, change);
  const { block, grid } = variant.plan.launch!;
  const done = (edits: readonly Edit[], remark?: string): Application => {
    const distinct = new Map(edits.map((edit) => [`${edit.location.file.path} ${edit.location.start}`, edit]));
    const changes = [...distinct.values()].map(({ location, text }) => {
      const { file, start, end } = location;
      return { file: file.path, line: positionAt(file, start).line, start, end, before: textAt(location), text };
    });
    return { edits: changes.filter(({ before, text }) => before !== text), remark };
  };
  const unwritten = variant.plan.templateArguments.some(
    ({ origin }, i) =>
      origin === "user" && base.plan.templateArguments[i]!.text !== variant.plan.templateArguments[i]!.text,
  );
  const instance = variant.plan.templateArguments.map(({ text }) => text).join(", ");
  const byHand = l10n.t(
    "Launch {0} with a block of {1} and a grid of {2}.",
    variant.plan.name + (instance && `<${instance}>`),
    printBlock(block),
    grid
      .slice(0, grid.findLastIndex(({ text }) => text !== "1") + 1)
      .map(({ text }) => text)
      .join(" × ") || "1",
  );
  const site = launchSiteOf(facts, base.entry);
  if (!base.entry.trial) return done(change.edits, byHand);
  if (!site || unwritten) return done([], byHand);

  const sites = sitesLike(site);
  const ofBlock = sites.flatMap((each) => blockEdits(each, base.plan.launch!.block, block));
  const literals = sites.flatMap((each) => literalEdits(each, base, variant));
  // The host sizes and adds up results for each block by its own count, which a rewritten launch would leave behind.
  const rewritten = variant.plan.buffers.some(({ isPerBlock }) => isPerBlock)
    ? [undefined]
    : sites.map((each) => rewriting(each, base, variant));
  const whole = rewritten.includes(undefined) ? undefined : rewritten.flatMap((each) => each!);
  const others = [...new Set(change.facts.trials.map(({ kernel }) => kernel))].filter((kernel) => {
    const old = facts.trials.find((each) => each.kernel.name === kernel.name)?.kernel;
    return (
      kernel.name !== base.plan.name &&
      old &&
      facts.unit.tokens(old.span).join() !== change.facts.unit.tokens(kernel.span).join()
    );
  });
  const remark =
    others.length > 0
      ? l10n.t("This also changes {0}, which was not tested.", others.map(({ name }) => name).join(", "))
      : undefined;
  for (const more of [[], ofBlock, [...ofBlock, ...literals], ...(whole ? [whole] : [])]) {
    const edits = [...more, ...change.edits];
    const after = more.length > 0 ? read(edited(edits)) : change.facts;
    if (
      launchesLike(tunable, variant, after) &&
      othersOf(after, base.plan.name) === othersOf(change.facts, base.plan.name)
    )
      return done(edits, [remark, launchesLeft(after, base.plan.name, block)].filter(Boolean).join(" ") || undefined);
  }
  return done(
    [],
    `${l10n.t("Warpwise found no edit that it could prove to launch this variant, so nothing was changed.")} ${byHand}`,
  );
}
