// Phrases that several rules' messages share.
import * as l10n from "@vscode/l10n";
import type { Site, Touch } from "../../analysis/device/faults";
import type { ThreadId } from "../../analysis/device/trace";
import type { Trial } from "../../analysis/facts";
import { volume } from "../../analysis/scenario";
import { assumptionsOf } from "../../analysis/inspected";
import type { Dim3 } from "../../analysis/summary";
import {
  CHOSEN,
  GUESSED,
  GUESSED_ARGUMENT,
  GUESSED_BLOCK,
  GUESSED_GRID,
  type Basis,
} from "../../analysis/values/basis";
import type { Remark } from "./rule";

const MAX_ASSUMPTIONS_SHOWN = 4;

function rankOf(extents: Dim3): number {
  return extents[2] > 1 ? 3 : extents[1] > 1 ? 2 : 1;
}

function indexText(index: Dim3, extents: Dim3): string {
  return rankOf(extents) === 1 ? String(index[0]) : `(${index.slice(0, rankOf(extents)).join(", ")})`;
}

export function extentsText(extents: Dim3): string {
  return extents.slice(0, rankOf(extents)).join(" × ");
}

export function threadText({ thread }: ThreadId, { run }: Trial): string {
  return indexText(thread, run.shape.block);
}

export function blockText({ block }: ThreadId, { run }: Trial): string {
  return indexText(block, run.shape.grid);
}

export function elementText({ array, subscripts }: Touch): string {
  return array + subscripts.map((index) => `[${index}]`).join("");
}

/** "Thread 232 of block 3 writes y[1000]", as a clause. */
export function touchText(touch: Touch, trial: Trial): string {
  const [thread, block, element] = [threadText(touch, trial), blockText(touch, trial), elementText(touch)];
  return touch.op === "load"
    ? l10n.t("Thread {0} of block {1} reads {2}", thread, block, element)
    : l10n.t("Thread {0} of block {1} writes {2}", thread, block, element);
}

/** Says which values the witness took that the program does not fix. */
export function withAssumptions(message: string, basis: Basis, trial: Trial): string {
  const values = basis & (CHOSEN | GUESSED_ARGUMENT) ? assumptionsOf(trial).slice(0, MAX_ASSUMPTIONS_SHOWN) : [];
  const list = [...new Set(values.map(({ name, value }) => `${name} = ${value}`))].join(", ");
  const block = extentsText(trial.run.shape.block);
  if (basis & GUESSED_BLOCK) {
    return list
      ? l10n.t("{0} (Assuming blocks of {1} threads, and {2}.)", message, block, list)
      : l10n.t("{0} (Assuming blocks of {1} threads.)", message, block);
  }
  const stated = list ? l10n.t("{0} (With {1}.)", message, list) : message;
  return basis & GUESSED_GRID && trial.launch
    ? l10n.t("{0} (Assuming a grid of {1} blocks.)", stated, extentsText(trial.run.shape.grid))
    : stated;
}

export function launchRemark({ launch, run: { shape } }: Trial): Remark {
  if ([shape.blockBasis, ...shape.gridBasis].some((basis) => basis & GUESSED))
    return [launch?.span, l10n.t("launched here")];
  const threads = volume(shape.grid) * volume(shape.block);
  const bracketed = (extents: Dim3): string =>
    rankOf(extents) > 1 ? `(${extentsText(extents)})` : extentsText(extents);
  return [
    launch?.span,
    l10n.t("launched with {0} × {1} = {2} threads", bracketed(shape.grid), bracketed(shape.block), threads),
  ];
}

export function allocationRemark({ memoryKey }: Site, trial: Trial): Remark {
  const buffer = trial.case.buffers.get(memoryKey);
  return [buffer?.allocation, l10n.t("{0} is allocated here", buffer?.name ?? "")];
}

export function callRemark({ calls }: Pick<Site, "calls">): Remark {
  return [calls[0], l10n.t("reached through this call")];
}

export function bufferText(name: string): string {
  return name || l10n.t("this buffer");
}

/** For an overrun by a thread that has work, which no guard on its index would stop. */
export function withSizeAdvice(problem: string): string {
  return l10n.t(
    "{0} This is no surplus thread, so look at the allocation's size, and at the index's stride and offset.",
    problem,
  );
}
