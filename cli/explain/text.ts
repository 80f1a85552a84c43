import * as l10n from "@vscode/l10n";
import {
  describeSkipping,
  placeOf,
  textAt,
  type ExplainedAccess,
  type ExplainedKernel,
  type Explanation,
} from "../../server/src/api";
import { formatTable, printable } from "../terminal";
import type { Namer } from "../workspace";
import { drawAccess } from "./draw-access";
import { drawLaunch } from "./draw-launch";
import { describeAssumptions, describeCount, describeOperation, describeShape, describeSpace } from "./words";

/** Of sectors or banks, where every kernel gets a drawing. */
const ROWS_IN_OVERVIEW = 6;
const MAX_ACCESS_LENGTH = 48;

export function formatText({ kernels, launches, isOneLine }: Explanation, nameOf: Namer): string {
  const paragraphs = [
    ...kernels.flatMap((kernel) => (isOneLine ? drawAll(kernel) : overview(kernel, nameOf))),
    ...launches.map(drawLaunch),
  ];
  if (paragraphs.length === 0) paragraphs.push([l10n.t("This file has no kernel.")]);
  else if (isOneLine) paragraphs.push([l10n.t("These figures are predictions, not measurements.")]);
  else paragraphs.push([l10n.t("These figures are predictions. Add --line to draw another access, or a launch.")]);
  return printable(paragraphs.map((lines) => `${lines.join("\n")}\n`).join("\n"));
}

function drawAll({ accesses }: ExplainedKernel): string[][] {
  return accesses.map((access) => {
    const picture = access.picture();
    return picture ? drawAccess(picture, Infinity) : tabulate([access]);
  });
}

function overview(kernel: ExplainedKernel, nameOf: Namer): string[][] {
  const { name, nameLocation, accesses, block } = kernel;
  const { file, cell, line } = placeOf(nameLocation);
  const title = `${name}  ${nameOf(file)}:${cell ? `cell ${cell}:` : ""}${line}`;
  if (kernel.skipped) return [[title, `  ${describeSkipping(name, kernel.skipped)}`]];
  const facts = [
    kernel.isBlockAssumed
      ? l10n.t("No launch fixes the block, so {0} threads are assumed.", describeShape(block))
      : l10n.t("A block has {0} threads.", describeShape(block)),
    ...describeAssumptions(kernel.assumptions),
    ...(accesses.length > 0 ? tabulate(accesses) : [l10n.t("It has no memory access.")]),
  ];
  const waste = ({ transactions, ideal }: ExplainedAccess): number => (transactions ?? 0) / (ideal || 1);
  const costliest = accesses.toSorted((a, b) => waste(b) - waste(a))[0]?.picture();
  const indent = (line: string): string => `  ${line}`;
  return [[title, ...facts.map(indent)], ...(costliest ? [drawAccess(costliest, ROWS_IN_OVERVIEW).map(indent)] : [])];
}

function tabulate(accesses: readonly ExplainedAccess[]): string[] {
  const heading = [l10n.t("line"), l10n.t("access"), "", "", l10n.t("cost"), l10n.t("ideal")];
  const rows = accesses.map(({ location, space, op, transactions, ideal }) => {
    const code = textAt(location).replace(/\s+/g, " ");
    return [
      String(placeOf(location).line),
      code.length > MAX_ACCESS_LENGTH ? `${code.slice(0, MAX_ACCESS_LENGTH - 3)}...` : code,
      describeSpace(space),
      describeOperation(op),
      transactions === null ? l10n.t("depends on data") : describeCount(space, transactions),
      ideal === null ? "" : String(ideal),
    ];
  });
  return formatTable([heading, ...rows], [0, 5]);
}
