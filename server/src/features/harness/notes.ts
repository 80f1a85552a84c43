// What a plan assumed, and what is expected to go wrong under it, in words.
import * as l10n from "@vscode/l10n";
import type { Misfit } from "../../analysis/harness/reach";
import type { Sizing } from "./sizing";
import type { HarnessPlan, PlannedBuffer } from "./types";

export function describeMisfit(misfit: Misfit): string {
  switch (misfit.kind) {
    case "overrun":
      return l10n.t("A thread leaves the array {0}.", misfit.array);
    case "past-end":
      return l10n.t(
        "A thread reaches {0}[{1}], but {0} holds {2} elements.",
        misfit.buffer,
        misfit.index,
        misfit.count,
      );
    case "misaligned":
      return l10n.t("A vector access to {0} is misaligned.", misfit.buffer);
    case "race":
      return l10n.t("Two threads race on {0}.", misfit.buffer);
    case "assertion":
      return l10n.t("An assertion fails.");
    case "launch-bounds":
      return l10n.t("__launch_bounds__ allows only {0} threads.", misfit.limit);
    case "shared":
      return l10n.t("A block would need {0} bytes of shared memory.", misfit.bytes);
  }
}

function describeContents({ path, fields, margin }: PlannedBuffer, { layout }: Sizing): string[] {
  const notes = fields.flatMap(({ path: field, fill }) => {
    const name = path + field;
    if (fill.kind === "ascending") return l10n.t("{0} gives the start and the end of a loop, so it ascends.", name);
    if (fill.kind === "uniform" && fill.low === 0)
      return l10n.t("An index is computed from {0}, so it lies between 0 and 1.", name);
    if (fill.kind !== "below" || fill.use === "data") return [];
    if (fill.use === "count") return l10n.t("{0} bounds a loop, so it stays below {1}.", name, fill.limit.text);
    return fill.use === "distinct"
      ? l10n.t("{0} holds indices below {1}, no two alike.", name, fill.limit.text)
      : l10n.t("{0} holds indices below {1}.", name, fill.limit.text);
  });
  if (margin > 0)
    notes.push(l10n.t("The code reaches before the start of {0}, so it gets {1} elements there.", path, margin));
  if (layout.rooms.get(path)!.use.isUntraced)
    notes.push(l10n.t("Not every access to {0} could be followed, so its length is a guess.", path));
  return notes;
}

function list(all: readonly { name: string; text: string }[]): string {
  return all.map(({ name, text }) => `${name} = ${text}`).join(", ");
}

/** The fault that the sizes were chosen to avoid, which may well be a bug. */
export function caveatOn({ scalars }: Pick<HarnessPlan, "scalars">, sizing: Sizing): string | undefined {
  const { values, misfit, isSmaller } = sizing.whyRound ?? {};
  const refused = scalars.flatMap(({ role, path, name }) =>
    role === "size" && values ? [{ name, text: String(values.get(path)) }] : [],
  );
  if (!misfit) return undefined;
  return isSmaller
    ? l10n.t("The sizes are smaller than {0}, under which this happens: {1}", list(refused), describeMisfit(misfit))
    : l10n.t("The sizes are rounder than {0}, under which this happens: {1}", list(refused), describeMisfit(misfit));
}

/** @param site Of the launch in sight, as `file:line`. */
export function notesOn(plan: Omit<HarnessPlan, "notes">, sizing: Sizing, site: string | undefined): string[] {
  const { launch, scalars, templateArguments, buffers, tables } = plan;
  const assumed = [...templateArguments, ...scalars].filter(({ origin, text }) => origin === "assumed" && text);
  return [
    launch?.blockOrigin === "program" && site && l10n.t("The block is that of the launch at {0}.", site),
    launch?.blockOrigin === "assumed" &&
      l10n.t("No launch fixes the block, so it was chosen to fit the kernel's code."),
    assumed.length > 0 && l10n.t("Assumed: {0}.", list(assumed)),
    sizing.whyRound &&
      !sizing.whyRound.misfit &&
      l10n.t("No guard on a size stops the threads past the end, so the sizes fit the blocks."),
    caveatOn(plan, sizing),
    ...buffers.flatMap((buffer) => describeContents(buffer, sizing)),
    tables.length > 0 && l10n.t("Filled with random numbers: {0}.", tables.map(({ name }) => name).join(", ")),
  ].filter((note) => typeof note === "string");
}
