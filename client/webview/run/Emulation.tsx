// What a run on the CPU counted. It shows no time, since none would be a GPU's.
import * as l10n from "@vscode/l10n";
import type { JSX } from "preact";
import {
  directionLabel,
  formatBytes,
  formatCount,
  formatDim3,
  formatNumber,
  type EmulatedAccess,
  type EmulatedKernel,
  type Emulation,
} from "../../../toolchain/api";
import { Bar, Facts } from "../ui/Figures";
import { Section } from "../ui/Section";
import { SourceLink } from "../ui/SourceLink";
import { Table, type Column } from "../ui/Table";
import { KernelLink } from "./KernelLink";

interface Props {
  readonly emulation: Emulation;
}

const total = <Row,>(rows: readonly Row[], of: (row: Row) => number): number =>
  rows.reduce((sum, row) => sum + of(row), 0);

export function EmulatedTotals({ emulation: { kernels, peakBytes, limitBytes } }: Props): JSX.Element {
  return (
    <>
      <Facts
        layout="tiles"
        facts={[
          { label: l10n.t("Launches"), value: formatCount(total(kernels, ({ launches }) => launches)) },
          { label: l10n.t("Threads"), value: formatCount(total(kernels, ({ threads }) => threads)) },
          {
            label: l10n.t("Peak memory"),
            value: formatBytes(peakBytes),
            hint: l10n.t(
              "The most that the program's allocations held at once. The limit was {0}.",
              formatBytes(limitBytes),
            ),
          },
        ]}
      />
      <p class="caption">{l10n.t("The GPU was emulated on the CPU, so there are counts in place of times.")}</p>
    </>
  );
}

function Kernels({ emulation: { kernels } }: Props): JSX.Element {
  const columns: Column<EmulatedKernel>[] = [
    { kind: "name", title: l10n.t("Kernel"), cell: ({ name }) => <KernelLink name={name} /> },
    { kind: "detail", title: l10n.t("Launches"), cell: ({ launches }) => formatCount(launches) },
    { kind: "detail", title: l10n.t("Blocks"), cell: ({ blocks }) => formatCount(blocks) },
    { kind: "detail", title: l10n.t("Threads"), cell: ({ threads }) => formatCount(threads) },
    {
      kind: "note",
      title: l10n.t("Grid, block"),
      hint: l10n.t("Of the first launch"),
      cell: ({ grid, block }) => <code>{`<<<${formatDim3(grid)}, ${formatDim3(block)}>>>`}</code>,
    },
    {
      kind: "note",
      title: l10n.t("Source"),
      cell: ({ launchSite }) => launchSite && <SourceLink place={launchSite} />,
    },
  ];
  return (
    <Section id="kernels" title={l10n.t("Kernels")} aside={formatCount(kernels.length)} isWide>
      {kernels.length > 0 ? (
        <Table label={l10n.t("Kernels")} columns={columns} rows={kernels} />
      ) : (
        <p class="muted">{l10n.t("No kernel was recorded.")}</p>
      )}
    </Section>
  );
}

function accessLabel({ space, operation }: EmulatedAccess): string {
  return {
    global: { load: l10n.t("global load"), store: l10n.t("global store"), atomic: l10n.t("global atomic") },
    shared: { load: l10n.t("shared load"), store: l10n.t("shared store"), atomic: l10n.t("shared atomic") },
  }[space][operation];
}

function Accesses({ emulation }: Props): JSX.Element | undefined {
  const excess = ({ transactions, ideal }: EmulatedAccess): number => transactions / (ideal || 1);
  const accesses = emulation.accesses.filter(({ requests }) => requests > 0).sort((a, b) => excess(b) - excess(a));
  if (accesses.length === 0) return undefined;
  const cost = ({ transactions, requests }: EmulatedAccess): number => transactions / requests;
  const most = accesses.reduce((soFar, access) => Math.max(soFar, cost(access)), 0);
  const columns: Column<EmulatedAccess>[] = [
    {
      kind: "name",
      title: l10n.t("Source"),
      cell: ({ site, kernel }) => (site ? <SourceLink place={site} /> : <KernelLink name={kernel} />),
    },
    {
      kind: "figure",
      title: l10n.t("For each warp"),
      cell: (access) =>
        cost(access) === 1 ? l10n.t("1 transaction") : l10n.t("{0} transactions", formatNumber(cost(access))),
    },
    {
      kind: "bar",
      title: l10n.t("Against the costliest"),
      cell: (access) => <Bar fraction={cost(access) / most} paint={excess(access) >= 2 ? "bad" : "used"} />,
    },
    {
      kind: "detail",
      title: l10n.t("At best"),
      hint: l10n.t("What the same bytes would take, side by side"),
      cell: ({ ideal, requests }) => formatNumber(ideal / requests),
    },
    { kind: "note", title: l10n.t("Access"), cell: accessLabel },
    { kind: "note", title: l10n.t("Array"), cell: ({ name }) => name && <code>{name}</code> },
  ];
  return (
    <Section id="accesses" title={l10n.t("Memory accesses")} isWide>
      <Table label={l10n.t("Memory accesses")} columns={columns} rows={accesses} />
      <p class="caption">
        {l10n.t(
          "Averages for a warp, from the real addresses in a sample of the blocks. The most wasteful come first.",
        )}
      </p>
    </Section>
  );
}

function Copies({ emulation: { copies } }: Props): JSX.Element | undefined {
  if (copies.length === 0) return undefined;
  const columns: Column<Emulation["copies"][number]>[] = [
    { kind: "name", title: l10n.t("Direction"), cell: ({ direction }) => directionLabel(direction) },
    { kind: "figure", title: l10n.t("Size"), cell: ({ bytes }) => formatBytes(bytes) },
    { kind: "detail", title: l10n.t("Count"), cell: ({ count }) => formatCount(count) },
    { kind: "note", title: l10n.t("Source"), cell: ({ site }) => site && <SourceLink place={site} /> },
  ];
  return (
    <Section id="copies" title={l10n.t("Copies")} aside={formatBytes(total(copies, ({ bytes }) => bytes))} isWide>
      <Table label={l10n.t("Copies")} columns={columns} rows={copies} />
    </Section>
  );
}

export function EmulatedCounts(props: Props): JSX.Element {
  return (
    <>
      <Kernels {...props} />
      <Accesses {...props} />
      <Copies {...props} />
    </>
  );
}
