// What a kernel's run and its tuning come to, in words. The pages use this, so it never imports Node.
import * as l10n from "@vscode/l10n";
import { problemsOf } from "../report/problems";
import { formatBandwidth, formatCount, formatDuration, formatNumber, formatPercent } from "../report/units";
import type { KernelCheck, KernelRun, OutputCheck, Timing, TunedVariant, Tuning } from "./schema";

const SPREADS_OF_NOISE = 2;
const LEAST_NOISE = 0.01;
/** Events tell time to about this much. */
const LEAST_NOISE_NS = 500;

export function describeTiming({ medianNs, spreadNs }: Timing): string {
  return `${formatDuration(medianNs)} ± ${formatDuration(spreadNs)}`;
}

function isWithinNoise(a: Timing, b: Timing): boolean {
  const noiseNs = Math.max(
    SPREADS_OF_NOISE * Math.hypot(a.spreadNs, b.spreadNs),
    LEAST_NOISE * a.medianNs,
    LEAST_NOISE_NS,
  );
  return Math.abs(a.medianNs - b.medianNs) <= noiseNs;
}

/** Undefined where it is not known how many bytes the kernel moves. */
export function describeBandwidth({ bytes, gpu }: KernelRun | Tuning, { medianNs }: Timing): string | undefined {
  const rate = ((bytes ?? 0) / medianNs) * 1e9;
  // More than the peak shows that the kernel does not touch all of its buffers.
  if (!gpu || !(rate > 0 && rate <= gpu.peakBytesPerSecond)) return undefined;
  const share = formatPercent(rate / gpu.peakBytesPerSecond);
  return l10n.t(
    "Counting each buffer once, that is {0}: {1} of this GPU's peak bandwidth.",
    formatBandwidth(rate),
    share,
  );
}

export function describeOutputCheck({
  buffer,
  method,
  count,
  wrong,
  tolerance,
  first,
  undefinedOnBothSides,
}: OutputCheck): string[] {
  const within = tolerance > 0 ? [l10n.t("The relative tolerance is {0}.", tolerance.toExponential(0))] : [];
  if (method === "total")
    return first
      ? [l10n.t("{0} adds up to {1}, not {2}.", buffer + first.field, first.actual, first.expected)]
      : [l10n.t("The partial results in {0} come to the same total.", buffer), ...within];
  if (!first)
    return [
      method === "sorted"
        ? l10n.t("{0} holds the same {1} elements, in another order.", buffer, formatCount(count))
        : l10n.t("All {0} elements of {1} match.", formatCount(count), buffer),
      ...within,
      ...(undefinedOnBothSides > 0
        ? [l10n.t("{0} are NaN on both sides, which proves nothing.", formatCount(undefinedOnBothSides))]
        : []),
    ];
  const { index, field, position, actual, expected, writer } = first;
  const element = `${buffer}[${index}]${field}`;
  const spell = (id: readonly number[], other: readonly number[]): string =>
    position || id[1]! + id[2]! + other[1]! + other[2]! > 0
      ? `(${id.slice(0, id[2]! + other[2]! > 0 ? 3 : 2).join(", ")})`
      : String(id[0]);
  return [
    l10n.t("{0} of {1} elements of {2} are wrong.", formatCount(wrong), formatCount(count), buffer),
    position
      ? l10n.t(
          "The first is {0}, in row {1}, column {2}. It is {3}, not {4}.",
          element,
          position.row,
          position.column,
          actual,
          expected,
        )
      : l10n.t("The first is {0}. It is {1}, not {2}.", element, actual, expected),
    ...(writer
      ? [
          l10n.t(
            "By the analysis, thread {0} of block {1} of '{2}' writes it.",
            spell(writer.thread, writer.block),
            spell(writer.block, writer.thread),
            writer.kernel,
          ),
        ]
      : []),
  ];
}

export function checkVerdictOf({ outputs }: KernelCheck): "same" | "different" | "unchecked" {
  if (outputs.some(({ wrong }) => wrong > 0)) return "different";
  return outputs.some(({ count, undefinedOnBothSides }) => undefinedOnBothSides < count) ? "same" : "unchecked";
}

export function describeCheck(check: KernelCheck): string {
  const other = check.against === "pinned" ? l10n.t("the pinned run") : `'${check.name}'`;
  switch (checkVerdictOf(check)) {
    case "same":
      return l10n.t("The output matches that of {0}.", other);
    case "different":
      return l10n.t("The output differs from that of {0}.", other);
    case "unchecked":
      return `${l10n.t("The output could not be compared with that of {0}.", other)} ${check.problem ?? ""}`.trim();
  }
}

/** Only a run whose every check passed is called faster. */
export function describeSpeed({ timing, checks }: KernelRun, check: KernelCheck): string | undefined {
  const other = check.timing;
  if (!timing || !other) return undefined;
  const before = describeTiming(other);
  if (checkVerdictOf(check) !== "same" || checks.some((each) => checkVerdictOf(each) === "different"))
    return l10n.t("The reference took {0}. Until the outputs match, a shorter time is no improvement.", before);
  if (isWithinNoise(other, timing)) return l10n.t("The reference took {0}: the same, within the noise.", before);
  return timing.medianNs < other.medianNs
    ? l10n.t("The reference took {0}, so this is {1}× as fast.", before, formatNumber(other.medianNs / timing.medianNs))
    : l10n.t(
        "The reference took {0}, so this takes {1}× as long.",
        before,
        formatNumber(timing.medianNs / other.medianNs),
      );
}

export function hasPassed({ failure, run, checks }: KernelRun): boolean {
  const isChecked = (check: KernelCheck): boolean =>
    checkVerdictOf(check) === "same" || (check.against === "pinned" && checkVerdictOf(check) === "unchecked");
  return (
    !failure &&
    run.outcome.kind === "exited" &&
    run.outcome.code === 0 &&
    problemsOf(run).length === 0 &&
    checks.every(isChecked)
  );
}

export function describeChoices({ choices }: TunedVariant): string {
  return Object.entries(choices)
    .map(([name, value]) => `${name} = ${value}`)
    .join(", ");
}

export function variantStatusLabel(status: TunedVariant["status"]): string {
  return {
    waiting: l10n.t("not tried"),
    dropped: l10n.t("dropped"),
    "not-built": l10n.t("did not build"),
    failed: l10n.t("failed"),
    hung: l10n.t("hung"),
    wrong: l10n.t("wrong output"),
    right: l10n.t("same output"),
  }[status];
}

/** The variant worth applying: the fastest, unless it is no faster than the first beyond the noise. */
export function improvementIn({ variants, best }: Tuning): TunedVariant | undefined {
  const [first, fastest] = [variants[0]!, variants[best ?? 0]];
  return first.timing && fastest?.timing && !isWithinNoise(first.timing, fastest.timing) ? fastest : undefined;
}

export function describeTuning(tuning: Tuning): string[] {
  const { variants, speedup = 1 } = tuning;
  const first = variants[0]!;
  const untried = variants.filter(({ status }) => status === "waiting").length;
  if (first.status !== "right" && first.status !== "waiting")
    return [
      l10n.t("The kernel fails as it stands, so there is nothing to check its variants against."),
      first.reason ?? "",
    ];
  const stopped = untried > 0 ? [l10n.t("{0} of {1} variants were not tried.", untried, variants.length)] : [];
  if (!first.timing) {
    const right = variants.filter(({ status }) => status === "right").length;
    return right > 0
      ? [
          l10n.t(
            "{0} of {1} variants give the same output. The CPU cannot tell which is fastest.",
            right,
            variants.length,
          ),
          ...stopped,
        ]
      : stopped;
  }
  const better = improvementIn(tuning);
  const { timing } = better ?? first;
  const headline = better
    ? l10n.t(
        "{0} is {1}× as fast as {2}: {3}.",
        describeChoices(better),
        formatNumber(speedup),
        describeChoices(first),
        describeTiming(timing!),
      )
    : l10n.t("No variant beats {0} by more than the noise: {1}.", describeChoices(first), describeTiming(timing!));
  return [headline, ...[describeBandwidth(tuning, timing!) ?? []].flat(), ...stopped];
}
