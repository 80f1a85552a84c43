import * as l10n from "@vscode/l10n";
import type { ComponentChildren, JSX } from "preact";
import {
  formatDuration,
  kernelLabeller,
  formatPercent,
  measurementOf,
  type Benchmark as Repeats,
  type Measurement,
} from "../../../toolchain/api";
import { percentWidth } from "../ui/Figures";
import { Section } from "../ui/Section";
import { Table, type Column } from "../ui/Table";
import { KernelLink } from "./KernelLink";

interface Series extends Measurement {
  readonly name: ComponentChildren;
  readonly values: readonly number[];
}

/** All rows share one scale, in shares of their own median, so that a steady row looks steady. */
function Dots({
  series: { values, medianNs },
  reach,
}: {
  readonly series: Series;
  readonly reach: number;
}): JSX.Element {
  return (
    <div class="dots" aria-hidden="true">
      {values.map((ns, repeat) => (
        <span key={repeat} style={{ left: percentWidth(0.5 + (ns / medianNs - 1) / (2 * reach)) }} />
      ))}
    </div>
  );
}

const LEAST_REACH = 0.05;

export function Benchmark({ benchmark }: { readonly benchmark: Repeats }): JSX.Element {
  const series = (name: ComponentChildren, values: readonly number[]): Series => ({
    name,
    values,
    ...measurementOf(values),
  });
  const labelOf = kernelLabeller(benchmark.kernels.map(({ name }) => name));
  const repeatsKernel =
    benchmark.kernels.length === 1 && benchmark.kernels[0]?.medianNs.join() === benchmark.kernelsNs.join();
  const rows = [
    ...benchmark.kernels.map(({ name, medianNs }) =>
      series(<KernelLink name={name} label={labelOf(name)} />, medianNs),
    ),
    ...(repeatsKernel ? [] : [series(l10n.t("All kernels"), benchmark.kernelsNs)]),
    series(l10n.t("Copies"), benchmark.copiesNs),
    series(l10n.t("Whole run"), benchmark.wallNs),
  ].filter(({ medianNs }) => medianNs > 0);
  const strays = rows.flatMap(({ values, medianNs }) => values.map((ns) => Math.abs(ns / medianNs - 1)));
  const reach = strays.reduce((a, b) => Math.max(a, b), LEAST_REACH);
  const columns: Column<Series>[] = [
    { kind: "name", title: l10n.t("Measure"), cell: ({ name }) => name },
    { kind: "figure", title: l10n.t("Median"), cell: ({ medianNs }) => formatDuration(medianNs) },
    { kind: "bar", title: l10n.t("Each repeat"), cell: (row) => <Dots series={row} reach={reach} /> },
    {
      kind: "detail",
      title: l10n.t("Spread"),
      cell: ({ spreadNs, medianNs }) =>
        spreadNs !== undefined && `± ${formatDuration(spreadNs)} (${formatPercent(spreadNs / medianNs)})`,
    },
    {
      kind: "detail",
      title: l10n.t("Range"),
      cell: ({ values }) => `${formatDuration(Math.min(...values))} – ${formatDuration(Math.max(...values))}`,
    },
  ];
  return (
    <Section id="benchmark" title={l10n.t("Benchmark")} aside={l10n.t("Repeats: {0}", benchmark.wallNs.length)} isWide>
      <Table label={l10n.t("Benchmark")} columns={columns} rows={rows} />
      <p class="caption">
        {l10n.t(
          "A dot is one repeat, on a scale of ± {0} round the median. The timeline and the tables of kernels and copies show the first repeat.",
          formatPercent(reach),
        )}
      </p>
    </Section>
  );
}
