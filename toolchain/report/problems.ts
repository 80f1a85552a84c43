// What went wrong in a run, in words and at its source line.
import * as l10n from "@vscode/l10n";
import { explainRuntimeError } from "../find/runtime-errors";
import { joinSentences } from "../system/sentences";
import { emulationProblems } from "./emulation/problems";
import { describeFinding } from "./finding-text";
import { kernelLabel } from "./kernel-labels";
import { describeLaunch } from "./launch-text";
import { describeOutcome } from "./outcome-text";
import { sum } from "./statistics";
import type { Allocations, Failure, Launch, Report, SanitizerFinding, Site } from "./types";
import { formatBytes, formatCount } from "./units";

export interface RunProblem {
  readonly kind: Failure["kind"] | "leak" | "unawaited" | "crash" | SanitizerFinding["tool"] | "emulator";
  /** Of the emulator's findings: the analyser's rule id, or one of the few that only a run can give. */
  readonly rule?: string;
  readonly severity: "error" | "warning";
  readonly message: string;
  readonly cure?: string;
  readonly site?: Site;
  readonly related: readonly { readonly site: Site; readonly message: string }[];
}

type FailureOf<K> = Extract<Failure, { kind: K }>;
type Wording = Pick<RunProblem, "message" | "cure"> & Partial<Pick<RunProblem, "site" | "related">>;

const MOST_HOLDERS_SHOWN = 5;

function at(site: Site | undefined, message: string): RunProblem["related"] {
  return site ? [{ site, message }] : [];
}

function generalCause({ code }: Failure): Wording {
  const known = explainRuntimeError(code);
  return { message: known?.cause ?? "", cure: known?.cure };
}

function describeOutOfMemory(failure: FailureOf<"out-of-memory">): Wording {
  const { call, requestedBytes, freeBytes, totalBytes, held, otherProcesses } = failure;
  const others = otherProcesses
    .slice(0, MOST_HOLDERS_SHOWN)
    .map(({ name, pid, bytes }) =>
      l10n.t("Process {0} ({1}) holds {2}.", pid, name.replace(/^.*[\\/]/, ""), formatBytes(bytes)),
    );
  return {
    message: joinSentences([
      freeBytes === undefined || totalBytes === undefined
        ? l10n.t("{0} ran out of GPU memory: it asked for {1}.", call, formatBytes(requestedBytes))
        : l10n.t(
            "{0} ran out of GPU memory: it asked for {1}, and {2} of {3} was free.",
            call,
            formatBytes(requestedBytes),
            formatBytes(freeBytes),
            formatBytes(totalBytes),
          ),
      l10n.t("This program's own allocations held {0}.", formatBytes(sum(held.map(({ bytes }) => bytes)))),
      ...others,
    ]),
    cure: generalCause(failure).cure,
    related: held
      .slice(0, MOST_HOLDERS_SHOWN)
      .flatMap(({ site, bytes }) => at(site, l10n.t("{0} is held from here", formatBytes(bytes)))),
  };
}

function describeFault(failure: FailureOf<"fault">): Wording {
  const { suspects, call, error } = failure;
  const cause = generalCause(failure);
  const [first, ...others] = suspects;
  if (!first)
    return {
      ...cause,
      message: joinSentences([l10n.t("An earlier kernel failed on the GPU ({0}).", error), cause.message]),
    };
  const names = [...new Set(suspects.map(({ kernel }) => `'${kernelLabel(kernel)}'`))];
  const headline =
    names.length === 1
      ? l10n.t("The kernel {0} failed on the GPU ({1}).", names[0]!, error)
      : l10n.t("One of the kernels {0} failed on the GPU ({1}).", names.join(", "), error);
  return {
    message: joinSentences([headline, cause.message]),
    cure: cause.cure,
    site: first.site ?? failure.site,
    related: [
      ...others.flatMap(({ kernel, site }) => at(site, l10n.t("'{0}' had not finished either", kernelLabel(kernel)))),
      ...at(failure.site, l10n.t("{0} reported it here", call)),
    ],
  };
}

function describeFailure(failure: Failure): Wording {
  switch (failure.kind) {
    case "launch":
      return describeLaunch(failure);
    case "out-of-memory":
      return describeOutOfMemory(failure);
    case "fault":
      return describeFault(failure);
    case "call": {
      const cause = generalCause(failure);
      return {
        ...cause,
        message: joinSentences([l10n.t("{0} failed ({1}).", failure.call, failure.error), cause.message]),
      };
    }
  }
}

function failureProblem(failure: Failure): RunProblem {
  const wording = describeFailure(failure);
  const repeats = failure.count > 1 && l10n.t("This happened {0} times.", formatCount(failure.count));
  const message = joinSentences([wording.message, repeats]);
  return { kind: failure.kind, severity: "error", site: failure.site, related: [], ...wording, message };
}

function leakProblem({ bytes, count, memory, site }: Allocations): RunProblem {
  const message =
    count === 1
      ? l10n.t("{0} allocated here was never freed.", formatBytes(bytes))
      : l10n.t("{0} allocated here, in {1} blocks, was never freed.", formatBytes(bytes), formatCount(count));
  const cure = l10n.t("Release it with {0}.", memory === "pinned" ? "cudaFreeHost" : "cudaFree");
  return { kind: "leak", severity: "warning", message, cure, site, related: [] };
}

function unawaitedProblem({ kernel, site }: Launch, { outcome, program }: Report): RunProblem {
  const wording =
    outcome.kind === "exited"
      ? {
          message: l10n.t(
            "The program ended without waiting for '{0}'. Outside Warpwise, what the kernel prints may be lost; a fault in it goes unseen.",
            kernel,
          ),
          cure: program.interpreter
            ? l10n.t(
                "Read its result, or wait for it with torch.cuda.synchronize() or cupy.cuda.Device().synchronize().",
              )
            : l10n.t("Call cudaDeviceSynchronize() after the launch, and check what cudaGetLastError() returns."),
        }
      : { message: l10n.t("'{0}' had not finished when the program was stopped.", kernel) };
  return { kind: "unawaited", severity: "warning", site, related: [], ...wording };
}

function findingProblem(finding: SanitizerFinding, isScript: boolean): RunProblem {
  const repeats = finding.count > 1 && l10n.t("This happened {0} times.", formatCount(finding.count));
  const { message, cure } = describeFinding(finding, isScript);
  return {
    kind: finding.tool,
    severity: finding.severity,
    message: joinSentences([message, repeats]),
    cure,
    site: finding.site ?? finding.launchSite,
    related: [
      ...at(finding.otherSite, l10n.t("the other access")),
      ...at(finding.site && finding.launchSite, l10n.t("launched here")),
    ],
  };
}

/** Errors first, in the order in which they happened. */
export function problemsOf(report: Report): RunProblem[] {
  const { trace, sanitizer, emulation, outcome } = report;
  const crash: RunProblem[] = trace?.crashSite
    ? [{ kind: "crash", severity: "error", message: describeOutcome(outcome), site: trace.crashSite, related: [] }]
    : [];
  return [
    ...(trace?.failures.map(failureProblem) ?? []),
    ...crash,
    ...(emulation ? emulationProblems(emulation) : []),
    ...(sanitizer?.findings.map((each) => findingProblem(each, report.program.interpreter !== undefined)) ?? []),
    ...(trace?.unawaited.map((launch) => unawaitedProblem(launch, report)) ?? []),
    ...(trace?.leaks.map(leakProblem) ?? []),
  ].sort((a, b) => Number(a.severity === "warning") - Number(b.severity === "warning"));
}
