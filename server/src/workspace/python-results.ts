// What is said of a Python file or a notebook, from the results of the CUDA sources in it.
import { RULES } from "../rules";
import type { Finding } from "../rules/finding";
import { isGenerated } from "../source/offset-map";
import type { Embedding } from "../syntax/python/embedded";
import { respelt } from "../syntax/python/formulas";
import { isHandledLaunch } from "../syntax/python/launches";
import { placeOf, SEVERITIES, type PlacedFinding, type Problem, type UnitResult } from "./results";

/** Python frees its own arrays and checks its own launches, so only what a launch is given is the user's doing. */
const LAUNCH_RULES = new Set([
  ...RULES.filter(({ group }) => group === "bounds").map(({ id }) => id),
  ...["invalid-launch", "launch-arguments", "size-mismatch", "small-block", "uninitialised-read"],
]);

/** False for what concerns only the C++ that stands for Python's launches. */
export function isUsersDoing({ rule, location }: Finding): boolean {
  if (rule === "invalid-launch" && isHandledLaunch(location)) return false;
  return LAUNCH_RULES.has(rule) || !isGenerated(location);
}

/** One string may go into several sources, and one launch be made many times. The gravest telling is kept. */
function onceEach<Found extends PlacedFinding>(findings: readonly Found[]): Found[] {
  const rankOf = ({ severity }: Found): number => SEVERITIES.indexOf(severity);
  const best = new Map<string, Found>();
  for (const finding of findings) {
    const key = `${finding.rule} ${finding.place.start} ${finding.place.file}`;
    if (!best.has(key) || rankOf(finding) < rankOf(best.get(key)!)) best.set(key, finding);
  }
  return [...best.values()];
}

/** `results` are those of the embedding's sources, in order. */
export function joinResults(
  file: string,
  embedding: Embedding | undefined,
  results: readonly UnitResult[],
  problems: readonly Problem[],
): UnitResult {
  const { sources = [], skippedKernels = [], written } = embedding ?? {};
  const isAssembled = (name: string): boolean => !!written?.has(name) || name.startsWith(`${file}#`);

  function inPythonsWords<Found extends PlacedFinding>(findings: readonly Found[], source: number): Found[] {
    const respell = (text: string): string => respelt(text, sources[source]!.spellings);
    // A string that no compiler in sight gets may be data, such as a test's input, and meant to stay as it is.
    const isCompiled = sources[source]!.compiler !== "unknown";
    return findings.map((finding) => ({
      ...finding,
      fixes: finding.fixes.map((fix) => ({ ...fix, isSafe: fix.isSafe && isCompiled })),
      message: respell(finding.message),
      related: finding.related.map((note) => ({ ...note, message: respell(note.message) })),
    }));
  }

  const origins = sources.flatMap((source) => source.file.origin!.fragments.map(({ from }) => from.file.path));
  const headers = new Set([...origins, ...results.flatMap((result) => result.headers)]);
  return {
    file,
    wasRead: true,
    headers: [...headers].filter((name) => name !== file && !isAssembled(name)),
    kernels: [
      ...results.flatMap(({ kernels }) => kernels),
      ...skippedKernels.map(({ name, location, reason }) => ({
        name,
        place: placeOf(location),
        isLaunched: false,
        skipped: reason,
      })),
    ],
    findings: onceEach(results.flatMap(({ findings }, source) => inPythonsWords(findings, source))),
    suppressed: onceEach(results.flatMap(({ suppressed }, source) => inPythonsWords(suppressed, source))),
    suppressions: results.flatMap(({ suppressions }) => suppressions),
    problems: [...problems, ...results.flatMap((result) => result.problems)].map((problem) =>
      isAssembled(problem.file) ? { ...problem, file: problem.place?.file ?? file } : problem,
    ),
    texts: Object.fromEntries(results.flatMap(({ texts }) => Object.entries(texts ?? {}))),
  };
}
