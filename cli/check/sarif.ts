// SARIF 2.1.0, as code scanning services take it.
import path from "node:path";
import { pathToFileURL } from "node:url";
import {
  rulePage,
  rulePageUri,
  RULES,
  skippedKernelsOf,
  withForwardSlashes,
  type Place,
  type PlacedFinding,
  type PlacedFix,
  type Problem,
  type RuleInfo,
  type Severity,
} from "../../server/src/api";
import { packageRoot, version } from "../package";
import type { Namer } from "../workspace";
import { isShown, type Outcome } from "./outcome";

const LEVELS: Record<Severity, string> = { error: "error", warning: "warning", info: "note", hint: "note" };

export function formatSarif({ report, nameOf, showsHints }: Outcome): string {
  const run = {
    tool: { driver: { name: "Warpwise", version, semanticVersion: version, rules: RULES.map(describeRule) } },
    columnKind: "utf16CodeUnits",
    results: report.findings.filter((each) => isShown(each, showsHints)).map((each) => describeFinding(each, nameOf)),
    invocations: [
      {
        executionSuccessful: !report.problems.some(({ isRefusal }) => isRefusal),
        toolExecutionNotifications: [...report.problems, ...skippedKernelsOf(report)].map((problem) =>
          describeProblem(problem, nameOf),
        ),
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
    helpUri: rulePageUri(rule.id, packageRoot),
    defaultConfiguration: { level: LEVELS[rule.severity] },
    properties: { tags: ["cuda", rule.group] },
  };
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
    fixes: fixes.length > 0 ? fixes.map((fix) => describeFix(fix, nameOf)) : undefined,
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

function describeProblem({ file, place, message, isRefusal }: Problem, nameOf: Namer): object {
  return {
    level: isRefusal ? "error" : "warning",
    message: { text: message },
    locations: [locationOf(file, place, nameOf)],
  };
}

function locationOf(file: string, place: Place | undefined, nameOf: Namer): object {
  return { physicalLocation: { artifactLocation: { uri: uriOf(nameOf(file)) }, region: place && regionOf(place) } };
}

function regionOf({ line, column, endLine, endColumn }: Place): object {
  return { startLine: line, startColumn: column, endLine, endColumn };
}

function uriOf(name: string): string {
  if (path.isAbsolute(name)) return pathToFileURL(name).href;
  return withForwardSlashes(path.normalize(name)).split("/").map(encodeURIComponent).join("/");
}
