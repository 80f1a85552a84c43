// The parts of the Run page that depend on the report alone. Each remembers its work, since the page is drawn again
// at each step of the next run and a report can hold a quarter of a million events.
import * as l10n from "@vscode/l10n";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { RunState } from "../../src/panel/protocol";
import {
  adviceFor,
  describeAdvice,
  describeCopySum,
  modeLabel,
  programLabel,
  type Report,
} from "../../../toolchain/api";
import { act } from "../host";
import { Timeline } from "../timeline/Timeline";
import { IconButton } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { Section } from "../ui/Section";
import { SourceLink } from "../ui/SourceLink";
import { Benchmark } from "./Benchmark";
import { EmulatedCounts, EmulatedTotals } from "./Emulation";
import { formatWhen } from "./naming";
import { Profile } from "./Profile";
import { Speedup } from "./Speedup";
import { Copies, Kernels } from "./Tables";
import { Totals, WhereTimeWent } from "./Time";
import { Verdict } from "./Verdict";

interface FindingsProps {
  readonly report: Report;
  readonly state: RunState;
  /** A newer attempt is under way, or gave no report. */
  readonly isEarlier: boolean;
  readonly isInEditor: boolean;
}

/** Which run this is, whether it worked, and its headline figures. */
export function Findings({ report, state: { isStale, fileName }, isEarlier, isInEditor }: FindingsProps): JSX.Element {
  const { program, mode, createdAt, trace, emulation } = report;
  const isOwn = fileName === undefined;
  const body = useMemo(
    () => (
      <>
        <Verdict report={report} isOwn={isOwn} />
        {emulation ? <EmulatedTotals emulation={emulation} /> : <Totals report={report} />}
      </>
    ),
    [report, isOwn],
  );
  return (
    <div class="wide stack">
      <header class="heading">
        {!isOwn && <IconButton icon="close" label={l10n.t("Close the report")} onClick={() => act("closeReport")} />}
        {!isInEditor && (
          <IconButton icon="expand" label={l10n.t("Open at full width")} onClick={() => act("openInEditor")} />
        )}
        <h1 class="code" title={program.target?.project ?? program.path}>
          {programLabel(program)} <span class="muted">{program.args.join(" ")}</span>
        </h1>
        <div class="byline">
          {!isOwn && <span>{l10n.t("Opened from {0}", fileName)}</span>}
          {isEarlier && isOwn && <span class="tag assumed">{l10n.t("Earlier run")}</span>}
          {isStale && <span class="tag assumed">{l10n.t("Edited since")}</span>}
          {mode !== "trace" && <span class="tag">{modeLabel(mode)}</span>}
          <time dateTime={createdAt}>{formatWhen(createdAt)}</time>
          {[...new Set(trace?.devices.map(({ name }) => name))].map((name) => (
            <span key={name}>{name}</span>
          ))}
        </div>
      </header>
      {body}
    </div>
  );
}

function Advice({ report }: { readonly report: Report }): JSX.Element | undefined {
  const advice = adviceFor(report);
  if (advice.length === 0) return undefined;
  return (
    <Section id="advice" title={l10n.t("Advice")} aside={advice.length}>
      {advice.map((piece) => (
        <Notice key={piece.kind} tone="advice" title={describeAdvice(piece)}>
          {piece.site && <SourceLink place={piece.site} />}
        </Notice>
      ))}
    </Section>
  );
}

/** What the user ran the program for. */
export function Results({ report }: { readonly report: Report }): JSX.Element {
  return useMemo(() => {
    const { trace, benchmark, profile, baseline, emulation } = report;
    return (
      <>
        {emulation && <EmulatedCounts emulation={emulation} />}
        {profile && <Profile profile={profile} />}
        {benchmark && <Benchmark benchmark={benchmark} />}
        {baseline && <Speedup report={report} />}
        {trace && <Kernels trace={trace} />}
      </>
    );
  }, [report]);
}

export function Details({ report }: { readonly report: Report }): JSX.Element {
  return useMemo(() => {
    const { trace, baseline, wallNs } = report;
    return (
      <>
        {trace && trace.events.startNs.length > 0 && (
          <Section id="timeline" title={l10n.t("Timeline")} isWide>
            <Timeline trace={trace} wallNs={wallNs} />
          </Section>
        )}
        <Advice report={report} />
        <WhereTimeWent report={report} />
        {trace && <Copies trace={trace} note={describeCopySum(report)} />}
        {trace && !baseline && <Speedup report={report} />}
      </>
    );
  }, [report]);
}
