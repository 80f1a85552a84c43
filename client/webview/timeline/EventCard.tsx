import * as l10n from "@vscode/l10n";
import type { JSX } from "preact";
import {
  formatBandwidth,
  formatBytes,
  formatDim3,
  formatDuration,
  hostMemoryLabel,
  operationLabel,
  rowLabel,
  type Operation,
  type Trace,
} from "../../../toolchain/api";
import { Facts, Swatch, type Fact } from "../ui/Figures";
import { SourceLink } from "../ui/SourceLink";
import { lookOf } from "./boxes";
import { operationOf } from "./tracks";
import { formatMoment } from "./viewport";

function particulars(operation: Operation, durationNs: number): Fact[] {
  switch (operation.kind) {
    case "kernel":
      return [
        { label: l10n.t("Grid"), value: formatDim3(operation.grid) },
        { label: l10n.t("Block"), value: formatDim3(operation.block) },
      ];
    case "copy":
      return [
        { label: l10n.t("Speed"), value: durationNs > 0 && formatBandwidth((operation.bytes / durationNs) * 1e9) },
        { label: l10n.t("Host memory"), value: operation.hostMemory && hostMemoryLabel(operation) },
      ];
    case "call":
      return [
        { label: l10n.t("Size"), value: operation.bytes !== undefined && formatBytes(operation.bytes) },
        {
          label: l10n.t("Allocated at"),
          value: operation.faults?.allocation && <SourceLink place={operation.faults.allocation} />,
        },
      ];
    default:
      return [];
  }
}

export function EventCard({ trace, event }: { readonly trace: Trace; readonly event: number }): JSX.Element {
  const operation = operationOf(trace, event);
  const durationNs = trace.events.durationNs[event]!;
  return (
    <div class="event-card">
      <div class="event-name">
        <Swatch paint={lookOf(operation)} />
        <code>{operationLabel(operation)}</code>
        <strong>{formatDuration(durationNs)}</strong>
      </div>
      <Facts
        layout="inline"
        facts={[
          { label: l10n.t("Row"), value: rowLabel(trace.rows[trace.events.row[event]!]!, trace) },
          { label: l10n.t("Start"), value: formatMoment(trace.events.startNs[event]!) },
          ...particulars(operation, durationNs),
          { label: l10n.t("Source"), value: operation.site && <SourceLink place={operation.site} /> },
        ]}
      />
    </div>
  );
}
