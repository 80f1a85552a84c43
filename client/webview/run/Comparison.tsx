import * as l10n from "@vscode/l10n";
import type { ComponentChildren, JSX } from "preact";
import type { ComparedRun, RunState } from "../../src/panel/protocol";
import {
  describeChange,
  formatDuration,
  kernelLabeller,
  type Change,
  type Comparison as Result,
} from "../../../toolchain/api";
import { ActionButton } from "../ui/Button";
import { Icon, type IconName } from "../ui/Icon";
import { Notice } from "../ui/Notice";
import { Section } from "../ui/Section";
import { Table, type Column } from "../ui/Table";
import { KernelLink } from "./KernelLink";
import { formatWhen } from "./naming";

interface Line {
  readonly name: ComponentChildren;
  readonly change: Change;
}

const ICONS: Readonly<Record<Change["verdict"], IconName>> = {
  faster: "down",
  slower: "up",
  same: "same",
  added: "plus",
  removed: "minus",
};

function ChangeText({ change }: { readonly change: Change }): JSX.Element {
  return (
    <span class={`with-icon change-${change.verdict}`}>
      <Icon name={ICONS[change.verdict]} />
      {describeChange(change)}
    </span>
  );
}

function beforeAndAfter({ before, after }: Change): string {
  return [before, after].map((side) => (side ? formatDuration(side.medianNs) : "–")).join(" → ");
}

function linesOf({ kernels, allKernels, copies, wall }: Result): Line[] {
  const labelOf = kernelLabeller(kernels.map(({ name }) => name));
  const [only] = kernels;
  const repeatsKernel = kernels.length === 1 && only?.after?.medianNs === allKernels.after?.medianNs;
  return [
    ...kernels.map((change) => ({ name: <KernelLink name={change.name} label={labelOf(change.name)} />, change })),
    ...(repeatsKernel ? [] : [{ name: l10n.t("All kernels"), change: allKernels }]),
    { name: l10n.t("Copies"), change: copies },
    { name: l10n.t("Whole run"), change: wall },
  ].filter(({ change }) => change.before ?? change.after);
}

function describeOther({ kind, createdAt, fileName }: ComparedRun): string {
  if (kind === "chosen") return l10n.t("with {0}", fileName ?? formatWhen(createdAt));
  return kind === "pinned" ? l10n.t("with the pinned run") : l10n.t("with the previous run");
}

function Changes({ result }: { readonly result: Result }): JSX.Element {
  const columns: Column<Line>[] = [
    { kind: "name", title: l10n.t("Measure"), cell: ({ name }) => name },
    { kind: "figure", title: l10n.t("Change"), cell: ({ change }) => <ChangeText change={change} /> },
    {
      kind: "note",
      title: l10n.t("Before and now"),
      hint: l10n.t("For a kernel, the median time of one launch"),
      cell: ({ change }) => beforeAndAfter(change),
    },
    {
      kind: "detail",
      title: l10n.t("Noise"),
      cell: ({ change }) => change.noiseNs !== undefined && `± ${formatDuration(change.noiseNs)}`,
    },
  ];
  const caveats = {
    arguments: l10n.t("The two runs had different arguments."),
    gpu: l10n.t("The two runs used different GPUs."),
  };
  return (
    <>
      {result.differences.map((difference) => (
        <Notice key={difference} tone="warn" title={caveats[difference]} />
      ))}
      <Table label={l10n.t("Compare")} columns={columns} rows={linesOf(result)} />
      {!result.wall.isNoiseMeasured && (
        <p class="caption">{l10n.t("The noise is an estimate. Benchmark both runs to measure it.")}</p>
      )}
    </>
  );
}

export function Comparison({ state: { comparison, notCompared } }: { readonly state: RunState }): JSX.Element {
  const other = comparison?.against;
  const aside = other && <span title={formatWhen(other.createdAt)}>{describeOther(other)}</span>;
  return (
    <Section id="compare" title={l10n.t("Compare")} aside={aside} isWide>
      {notCompared && <Notice tone="info" title={notCompared} />}
      {comparison && <Changes result={comparison.result} />}
      <div class="buttons">
        <ActionButton action="compare">{l10n.t("Compare with another")}</ActionButton>
      </div>
    </Section>
  );
}
