// A check in Python or in `cpp_sources` may rule out the sizes that were tried for an extension's function.
import { functionsOf } from "../analysis/host/roots";
import { namesIn } from "../analysis/interpreter/shapes";
import { asUnfollowed, severityOf } from "../rules/severity";
import type { TranslationUnit } from "../syntax/unit";
import { placeOf, type Place, type PlacedFinding, type UnitResult } from "./results";

/** Of the host functions with these names, and of those that they call. */
function placesReached(unit: TranslationUnit, names: readonly string[]): Place[] {
  const functions = functionsOf(unit.hostDeclarations)
    .map(({ declaration }) => declaration)
    .filter(({ space }) => space !== "global" && space !== "device");
  const reached = new Set(functions.filter(({ name }) => names.includes(name)));
  for (const caller of reached) for (const each of functions) if (namesIn(caller).has(each.name)) reached.add(each);
  return [...reached].map(({ span }) => placeOf(unit.locate(span)));
}

/** What rests on a size that was chosen for one of the `guarded` functions becomes a note. */
export function underGuards(
  result: UnitResult,
  unit: TranslationUnit | undefined,
  guarded: readonly string[],
): UnitResult {
  if (!unit || guarded.length === 0) return result;
  const places = placesReached(unit, guarded);
  const isGuarded = ({ place }: { place: Place }): boolean =>
    places.some(({ file, start, end }) => file === place.file && start <= place.start && place.start < end);
  const doubted = (finding: PlacedFinding): PlacedFinding => {
    if (!finding.assumes.includes("unseen-caller") || ![finding, ...finding.related].some(isGuarded)) return finding;
    const assumes = asUnfollowed(finding.assumes);
    return { ...finding, assumes, severity: severityOf(finding.severity, undefined, assumes) };
  };
  return { ...result, findings: result.findings.map(doubted) };
}
