// A check in Python or in `cpp_sources` may rule out the sizes that were tried for an extension's function.
import { GUESS } from "../analysis/guesses";
import { functionsOf } from "../analysis/host/roots";
import { namesIn } from "../analysis/interpreter/shapes";
import { asUnfollowed, severityOf } from "../rules/severity";
import type { EmbeddedSource } from "../syntax/python/embedded";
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

/** By a search of the text: what is called after a check, before the function that holds the check ends. */
function checkedIn(cpp: string): string[] {
  const names: string[] = [];
  let [depth, checkDepth] = [0, Infinity];
  for (const [token, name] of cpp.matchAll(/[{}]|\b(\w+) *(?:<[\w ,:]*> *)?\(/g)) {
    if (!name) depth += token === "{" ? 1 : -1;
    else if (depth > 0 && (name === "if" || GUESS.checksErrors(name) || GUESS.asserts(name)))
      checkDepth = Math.min(checkDepth, depth);
    else if (depth >= checkDepth) names.push(name);
    if (depth < checkDepth) checkDepth = Infinity;
  }
  return names;
}

function guardedIn({ called, cpp = "" }: EmbeddedSource): string[] {
  const open = new Set(called.flatMap(({ name, isGuarded }) => (isGuarded ? [] : name)));
  return [...called.map(({ name }) => name), ...checkedIn(cpp)].filter((name) => !open.has(name));
}

/** What rests on a size that was chosen for a function whose callers check it becomes a note. */
export function underGuards(result: UnitResult, unit: TranslationUnit | undefined, source: EmbeddedSource): UnitResult {
  const guarded = guardedIn(source);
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
