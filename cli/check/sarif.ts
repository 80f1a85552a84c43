// SARIF 2.1.0, as code scanning services take it.
import path from "node:path";
import { pathToFileURL } from "node:url";
import {
  byPlace,
  createFingerprinter,
  rulePage,
  RULES,
  withForwardSlashes,
  type Place,
  type PlacedFinding,
  type PlacedFix,
  type Problem,
  type RuleInfo,
  type Severity,
} from "../../server/src/api";
import { version } from "../package";
import type { Namer } from "../workspace";
import { allNoticesOf, isShown, type Outcome } from "./outcome";
import { repositoryNamer } from "./repository-paths";

const LEVELS: Record<Severity, string> = { error: "error", warning: "warning", info: "note", hint: "note" };

export function formatSarif(outcome: Outcome): string {
  const { report, nameOf } = outcome;
  const run = {
    tool: { driver: { name: "Warpwise", version, semanticVersion: version, rules: RULES.map(describeRule) } },
    columnKind: "utf16CodeUnits",
    results: describeResults(outcome),
    invocations: [
      {
        executionSuccessful: !report.problems.some(({ isRefusal }) => isRefusal),
        toolExecutionNotifications: allNoticesOf(outcome).map((problem) => describeProblem(problem, nameOf)),
      },
    ],
  };
  const log = { $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] };
  return `${JSON.stringify(log, null, 2)}\n`;
}

function describeRule(rule: RuleInfo): object {
  const { summary, why } = rule.doc();
  return {
    id: rule.id,
    shortDescription: { text: summary },
    fullDescription: { text: why },
    help: { text: `${summary}\n\n${why}`, markdown: rulePage(rule) },
    defaultConfiguration: { level: LEVELS[rule.severity] },
    properties: { tags: ["cuda", rule.group] },
  };
}

/** Suppressed findings are numbered with the others, so that silencing one leaves the fingerprints of the rest. */
function describeResults({ report, baseline, nameOf, showsHints, showsSuppressed }: Outcome): object[] {
  const results = [
    ...report.findings.map((finding) => ({ finding, suppressions: [] })),
    ...(baseline?.known ?? []).map((finding) => ({ finding, suppressions: [{ kind: "external" }] })),
    ...report.suppressed.map((finding) => ({
      finding,
      suppressions: [{ kind: "inSource", justification: finding.reason }],
    })),
  ].sort((a, b) => byPlace(a.finding, b.finding));
  const pathOf = repositoryNamer();
  const fingerprintOf = createFingerprinter();
  return results.flatMap(({ finding, suppressions }) => {
    // GitHub's upload adds primaryLocationLineHash itself, and warns of one that was worked out in another way.
    const partialFingerprints = {
      "warpwise/v1": fingerprintOf(pathOf(finding.place.file), finding.rule, finding.code),
    };
    const isWanted = isShown(finding, showsHints) && (showsSuppressed || suppressions.length === 0);
    return isWanted ? [{ ...describeFinding(finding, nameOf), partialFingerprints, suppressions }] : [];
  });
}

function describeFinding({ rule, severity, message, place, related, fixes }: PlacedFinding, nameOf: Namer): object {
  return {
    ruleId: rule,
    ruleIndex: RULES.findIndex(({ id }) => id === rule),
    level: LEVELS[severity],
    message: { text: message },
    locations: [locationOf(place.file, place, nameOf)],
    relatedLocations: related.map((note, id) => ({
      id,
      ...locationOf(note.place.file, note.place, nameOf),
      message: { text: note.message },
    })),
    // A notebook's edits are to its cells, and a reader of SARIF would make them in the JSON.
    fixes: fixes.length > 0 && !place.cell ? fixes.map((fix) => describeFix(fix, nameOf)) : undefined,
  };
}

function describeFix({ title, edits }: PlacedFix, nameOf: Namer): object {
  return {
    description: { text: title },
    artifactChanges: [...new Set(edits.map(({ place }) => place.file))].map((file) => ({
      artifactLocation: { uri: uriOf(nameOf(file)) },
      replacements: edits
        .filter(({ place }) => place.file === file)
        .map(({ place, text }) => ({ deletedRegion: regionOf(place), insertedContent: { text } })),
    })),
  };
}

function describeProblem({ file, place, message, isRefusal, unchecked }: Problem, nameOf: Namer): object {
  return {
    level: isRefusal ? "error" : unchecked ? "warning" : "note",
    properties: unchecked && { unchecked },
    message: { text: message },
    locations: [locationOf(file, place, nameOf)],
  };
}

function locationOf(file: string, place: Place | undefined, nameOf: Namer): object {
  return {
    physicalLocation: {
      artifactLocation: { uri: uriOf(nameOf(file)) },
      region: place && regionOf(place.saved ?? place),
    },
  };
}

function regionOf({ line, column, endLine, endColumn }: Place): object {
  return { startLine: line, startColumn: column, endLine, endColumn };
}

function uriOf(name: string): string {
  if (path.isAbsolute(name)) return pathToFileURL(name).href;
  return withForwardSlashes(path.normalize(name)).split("/").map(encodeURIComponent).join("/");
}
