import type { KernelSummary, LaunchSummary } from "../analysis/summary";
import type { TranslationUnit } from "../syntax/unit";
import { isInOwnFile } from "./functions";
import { definitionsIn, isExercise } from "./harness/entries";
import type { AnalysedDocument, CodeLens } from "./types";

/** Over `main`, `solve` and each kernel of the unit's own file, in order. */
export function codeLenses({ unit, summary }: AnalysedDocument): CodeLens[] {
  return [
    ...mainLenses(unit),
    ...exerciseLenses(unit),
    ...summary.kernels.map((kernel) => kernelLens(kernel, summary.launches)),
  ]
    .filter(({ location }) => isInOwnFile(unit, location))
    .sort((a, b) => a.location.start - b.location.start);
}

function mainLenses(unit: TranslationUnit): CodeLens[] {
  return unit.declarations
    .filter((each) => each.kind === "function" && each.name === "main" && each.scope.length === 0 && each.body)
    .map(({ nameSpan }) => ({ kind: "main", location: unit.locate(nameSpan) }));
}

function exerciseLenses(unit: TranslationUnit): CodeLens[] {
  return definitionsIn(unit)
    .filter(isExercise)
    .map(({ name, nameSpan }) => ({ kind: "exercise", name, location: unit.locate(nameSpan) }));
}

function kernelLens(
  { name, nameLocation, block, isBlockAssumed }: KernelSummary,
  all: readonly LaunchSummary[],
): CodeLens {
  const own = all.filter(({ kernel }) => kernel === name);
  const dynamicSharedBytes = own.find((launch) => launch.block?.join() === block.join())?.sharedBytes;
  // All the launches that one macro makes are in one place.
  const launches = [
    ...new Map(own.map(({ location }) => [`${location.start}:${location.file.path}`, location])).values(),
  ];
  return { kind: "kernel", location: nameLocation, name, block, isBlockAssumed, dynamicSharedBytes, launches };
}
