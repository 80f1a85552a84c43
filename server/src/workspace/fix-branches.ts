// A fix is tried in one build only. It suits the others if its edits stay in their branches of `#if`.
import { functionsOf } from "../analysis/host/roots";
import { onceEach } from "../source/remembering";
import type { Edit, Finding, Fix } from "../rules/finding";
import { textAt, type Location, type SourceFile } from "../source/file";
import { lex } from "../source/lexer";
import { startsDirective } from "../source/token";
import type { TranslationUnit } from "../syntax/unit";

/** The offsets of the directives that begin the branches round a place, outermost first. */
type Branches = readonly number[];

/** Each conditional directive of a file, with the branches that hold after it. */
const turnsIn = onceEach((file: SourceFile) => {
  const { tokens } = lex(file);
  let branches: Branches = [];
  return tokens.flatMap((token, index) => {
    const directive = startsDirective(token) ? (tokens[index + 1]?.text ?? "") : "";
    if (!/^(if|el|endif)/.test(directive)) return [];
    if (!directive.startsWith("if")) branches = branches.slice(0, -1);
    if (directive !== "endif") branches = [...branches, token.start];
    return { at: token.start, branches };
  });
});

function branchesAt({ file, start }: Location): Branches {
  return turnsIn(file).findLast(({ at }) => at < start)?.branches ?? [];
}

/** Whether every build that compiles the first place compiles the second. */
function isCompiledWith(place: Location, other: Location): boolean {
  const own = branchesAt(place);
  return place.file !== other.file || branchesAt(other).every((branch, depth) => branch === own[depth]);
}

function holdsDirective({ location: { file, start, end } }: Edit): boolean {
  return turnsIn(file).some(({ at }) => start <= at && at < end);
}

function shiftsBrackets({ location, text }: Edit): boolean {
  const surplus = (code: string): number => code.split(/[({]/).length - code.split(/[)}]/).length;
  return surplus(text) !== surplus(textAt(location));
}

function followsInFunction(unit: TranslationUnit, later: Location, { file, start }: Location): boolean {
  return (
    later.start > start &&
    functionsOf(unit.declarations).some(({ declaration }) => {
      const whole = unit.locate(declaration.span);
      return whole.file === file && whole.start <= start && later.start < whole.end;
    })
  );
}

export function staysInBranches(
  unit: TranslationUnit,
  { location: fault }: Pick<Finding, "location">,
  { edits }: Pick<Fix, "edits">,
): boolean {
  if (edits.some(holdsDirective)) return false;
  const brackets = edits.filter(shiftsBrackets).map(({ location }) => location);
  if (!brackets.every((one) => brackets.every((other) => isCompiledWith(one, other)))) return false;
  // A new statement may use what the code at fault declares, or be code that the fix moves.
  const removed = edits.map(({ location }) => location).filter((location) => textAt(location).includes(";"));
  return edits
    .filter(({ location, text }) => text.includes(";") && !textAt(location).includes(";"))
    .every(
      ({ location: added }) =>
        removed.every((each) => isCompiledWith(added, each)) &&
        (isCompiledWith(added, fault) || !followsInFunction(unit, added, fault)),
    );
}
