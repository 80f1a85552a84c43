// The one way from a rule's draft of a fix to a user: only a fix that has been tried on the edited text is offered.
import { onceEach } from "../source/remembering";
import { RULES } from "../rules";
import type { Finding, Fix } from "../rules/finding";
import { anyOverlap } from "../rules/fixes/editing";
import { textAt } from "../source/file";
import { editAtOrigin } from "../source/offset-map";
import { staysInBranches } from "./fix-branches";
import { FixSet, tryFixes, type Original } from "./fix-trial";
import type { Projects } from "./projects";
import { isUsersDoing } from "./python-results";
import { placeOf, type PlacedFix } from "./results";
import type { Steps } from "./slices";
import { isSuppressed } from "./suppression";

/** Which fixes to work out. Each costs another analysis, so ask only for those that will be shown or made. */
export interface FixRequest {
  /** Those of hints too. */
  readonly hints: boolean;
  /** Only those of findings in this file. */
  readonly file?: string;
  /** Every fix of the findings on these lines, and only the safe ones elsewhere. */
  readonly lines?: readonly [first: number, last: number];
  /** They are to be written to disk, so the result must hold the texts that they were made for. */
  readonly texts?: boolean;
}

/** A fix, with the findings that it is meant to cure. */
interface Candidate {
  readonly key: string;
  readonly fix: Fix;
  readonly findings: Finding[];
}

/** Up to this many fixes of a unit are tried one by one. More share these trials, so that the cost stays linear. */
const SEPARATE_TRIALS = 12;
/** A shared trial that fails is halved to find the culprit. What is untried after this many is not offered. */
const MOST_TRIALS = 48;

const verdictsOn = onceEach(() => new Map<string, boolean>());

/** An editor asks again at every move of the cursor, and a hint in a header comes up in every file that includes it. */
function verdictsFor({ facts }: Original, { severity, location }: Finding): Map<string, boolean> {
  return verdictsOn(severity === "hint" && location.file !== facts.unit.file ? location.file : facts);
}

/** Whether the configuration may show as a warning what its rule gives as a hint. */
export function mayRaiseHints(projects: Projects, file: string): boolean {
  return RULES.some(({ id }) => !["hint", "off", undefined].includes(projects.levelFor(file, id)));
}

function wantedDrafts(finding: Finding, { hints, file, lines }: FixRequest): readonly Fix[] {
  const { location, rule, severity } = finding;
  const place = placeOf(location);
  if ((file !== undefined && place.file !== file) || isSuppressed(rule, location) || !isUsersDoing(finding)) return [];
  if (lines && place.line <= lines[1] && lines[0] <= place.endLine) return finding.fixes.filter(placeFix);
  return severity === "hint" && !hints ? [] : finding.fixes.filter((fix) => (fix.isSafe || !lines) && placeFix(fix));
}

/** As edits to the user's own files. Undefined where one cannot be made there, as inside a formatted string's field. */
export function placeFix({ title, isSafe, edits }: Fix): PlacedFix | undefined {
  const made = edits.map(editAtOrigin);
  if (!made.every((edit) => edit !== undefined)) return undefined;
  // Two places of an assembled text may come from one, as when a loop computes both axes of a grid.
  if (anyOverlap(made) || made.every(({ location, text }) => text === textAt(location))) return undefined;
  return {
    title,
    isSafe: isSafe && !made.some(({ isTentative }) => isTentative),
    edits: made.map(({ location, text }) => ({ place: placeOf(location), text })),
  };
}

function keyOf({ edits }: Fix): string {
  return JSON.stringify(edits.map(({ location: { file, start, end }, text }) => [file.path, start, end, text]));
}

function verdictKey({ rule, location, message }: Finding, fixKey: string): string {
  return `${rule} ${location.start} ${message} ${fixKey}`;
}

/** Deals the candidates into so many groups in turn, and into further ones where their edits collide. */
function deal(candidates: readonly Candidate[], count: number): Candidate[][] {
  const groups: { set: FixSet; members: Candidate[] }[] = [];
  for (const [index, candidate] of candidates.entries()) {
    for (let turn = index % count; turn < MOST_TRIALS; turn++) {
      const { set, members } = (groups[turn] ??= { set: new FixSet(), members: [] });
      if (!set.add(candidate.fix)) continue;
      members.push(candidate);
      break;
    }
  }
  return groups.map(({ members }) => members);
}

function* judge(original: Original, candidates: readonly Candidate[]): Steps {
  const isAdvice = ({ findings }: Candidate): boolean => findings.every(({ severity }) => severity === "hint");
  const graver = candidates.filter((each) => !isAdvice(each));
  const queue = [...deal(graver, SEPARATE_TRIALS), ...deal(candidates.filter(isAdvice), 1)];
  for (const [trials, group] of queue.entries()) {
    if (trials === MOST_TRIALS) break;
    const set = new FixSet();
    for (const { fix } of group) set.add(fix);
    const cures = yield* tryFixes(original, set);
    if (!cures && group.length > 1) queue.push(group.slice(0, group.length >> 1), group.slice(group.length >> 1));
    else
      for (const { key, findings } of group)
        for (const finding of findings)
          verdictsFor(original, finding).set(verdictKey(finding, key), cures?.(finding) ?? false);
  }
}

/** For each finding, the wanted fixes after which the text still parses, the finding is gone, and no new one appears. */
export function* checkedFixes(original: Original, request: FixRequest): Steps<Map<Finding, Fix[]>> {
  const drafts = original.findings.flatMap((finding) =>
    wantedDrafts(finding, request)
      .filter((fix) => staysInBranches(original.facts.unit, finding, fix))
      .map((fix) => ({ finding, fix, key: keyOf(fix) })),
  );
  const untried = new Map<string, Candidate>();
  for (const { finding, fix, key } of drafts) {
    if (verdictsFor(original, finding).has(verdictKey(finding, key))) continue;
    if (!untried.get(key)?.findings.push(finding)) untried.set(key, { key, fix, findings: [finding] });
  }
  yield* judge(original, [...untried.values()]);

  const offered = new Map<Finding, Fix[]>();
  for (const { finding, fix, key } of drafts)
    if (verdictsFor(original, finding).get(verdictKey(finding, key)))
      offered.set(finding, [...(offered.get(finding) ?? []), fix]);
  return offered;
}
