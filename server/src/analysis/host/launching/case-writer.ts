// Writes down a launch under one choice of values, as a scenario that the device analysis can run.
import { WARP_SIZE } from "../../device/trace";
import type { TemplateValue } from "../../interpreter/scope";
import type { LaunchCase, Quantity, Scenario } from "../../scenario";
import type { Dim3 } from "../../summary";
import { CHOSEN, FROM_CALLER } from "../../values/basis";
import { Variable } from "../../values/term";
import { LONG } from "../../values/types";
import { numberValue } from "../../values/value";
import { ArgumentWriter } from "./arguments";
import type { Choice } from "./choices";
import type { LaunchValues, Parts } from "./launch-values";
import type { Host } from "../host";
import { roundingOf } from "./rounding";
import { restsOnOneArray } from "./sides";

/** A choice that leaves a block one thread shows nothing. */
function isLoneByChoice(block: readonly Quantity[]): boolean {
  return block.every(({ value }) => value === 1) && block.some(({ basis }) => basis !== 0);
}

function blockOf({ block }: Parts, choice: Choice): Scenario["block"] {
  const extents = block.map((extent) => choice.quantityOf(extent));
  // A whole dim3 from elsewhere could have any shape, and the kernel is a better guide to it.
  if (
    !extents.every((extent) => extent !== undefined) ||
    block[2]!.scalar instanceof Variable ||
    isLoneByChoice(extents)
  )
    return undefined;
  return {
    size: extents.map(({ value }) => value) as unknown as Dim3,
    basis: extents.reduce((all, { basis }) => all | basis, 0),
  };
}

function sharedBytesOf({ sharedBytes }: LaunchValues, parts: Parts, choice: Choice): Quantity | undefined {
  const bytes = sharedBytes ? choice.quantityOf(sharedBytes) : { value: 0, basis: 0 };
  // No unstated rule can tie the sides of one array to anything else in the launch.
  const isOfOneArray = (): boolean => restsOnOneArray([sharedBytes!, ...parts.block, ...parts.numbers], choice);
  // Nor does any number of threads make a byte for each of them enough.
  const countsThreads = parts.block.some(({ scalar }) => scalar === sharedBytes?.scalar);
  const isFree = bytes && bytes.basis & FROM_CALLER && (countsThreads || isOfOneArray());
  return isFree ? { value: bytes.value, basis: CHOSEN } : bytes;
}

function templateArgument(argument: TemplateValue): TemplateValue {
  if (argument.kind === "type") return argument;
  const { value } = argument;
  if (value.kind === "function" && !value.closure) return argument;
  const isKnown = value.kind === "number" && typeof value.scalar === "number";
  return { kind: "value", value: isKnown ? numberValue(value.type, value.scalar) : numberValue(LONG, NaN) };
}

/** It outlives the run, and so must hold on to nothing but the choice. */
function amountsUnder(choice: Choice): LaunchCase["amountOf"] {
  return (amount) => choice.quantityOf(numberValue(LONG, amount))?.value;
}

export function writeCase(m: Host, launch: LaunchValues, parts: Parts, choice: Choice): LaunchCase {
  const writer = new ArgumentWriter(m, parts, choice);
  const roundings = parts.grid.map((blocks) => roundingOf(blocks, ({ scalar }) => choice.valueOf(scalar)));
  // Rounding up shows that the code expects any size.
  for (const rounding of roundings) if (rounding?.direction === "up") choice.vouchFor(rounding.dividend.scalar);
  const grid = parts.grid.map((blocks, axis) =>
    roundings[axis] || writer.isTied(blocks) ? choice.quantityOf(blocks) : undefined,
  );
  const block = blockOf(parts, choice);
  const scenario: Scenario = {
    templateArguments: launch.templateArguments.map(templateArgument),
    grid: block ? grid : grid.map((blocks) => (blocks?.value === 1 ? blocks : undefined)),
    block,
    sharedBytes: sharedBytesOf(launch, parts, choice),
    rounding: roundings.map((rounding, axis) => {
      // A grid that is rounded down has no thread to spare, whatever its size.
      if (!rounding || !block || (!grid[axis] && rounding.direction === "up")) return undefined;
      const { direction, work, perBlock, hasSpare } = rounding;
      return { direction, work, perBlock, hasSpare };
    }),
    isOfOneArray: restsOnOneArray([...parts.grid, ...parts.block, ...parts.numbers], choice) || undefined,
    args: launch.args.map((arg, i) => writer.argument(arg, launch.argSpans[i]!)),
    constants: new Map(launch.constants.map(([name, value]) => [name, writer.argument(value, launch.span)])),
  };
  const [threads, rows] = parts.block
    .slice(0, 2)
    .map((extent) => roundingOf(extent, ({ scalar }) => choice.valueOf(scalar)));
  const isSwapped =
    threads &&
    threads.perBlock === grid[0]?.value &&
    (threads.perBlock % WARP_SIZE === 0 || (rows && rows.perBlock === grid[1]?.value));
  return {
    scenario,
    assumptions: choice.assumptions(),
    buffers: writer.buffers,
    amountOf: amountsUnder(choice),
    divisions: roundings.map((rounding) => rounding?.span),
    blockIsQuotientOf: isSwapped ? threads.work : undefined,
  };
}
