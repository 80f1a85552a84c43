import * as l10n from "@vscode/l10n";
import type { JSX } from "preact";
import { formatBytes, type Gpu, type GpuProcess, type GpuStatus } from "../../../toolchain/api";
import { ActionButton } from "../ui/Button";
import { Facts, Meter } from "../ui/Figures";
import { Notice } from "../ui/Notice";
import { Section } from "../ui/Section";
import { baseName } from "../ui/SourceLink";
import { useCapped } from "../ui/useCapped";

function formatMiB(mebibytes: number): string {
  return formatBytes(mebibytes * 2 ** 20);
}

function Processes({ processes }: { readonly processes: readonly GpuProcess[] }): JSX.Element {
  const [shown, more] = useCapped(
    processes.toSorted((a, b) => (b.memoryMiB ?? 0) - (a.memoryMiB ?? 0)),
    5,
  );
  return (
    <>
      <ul class="rows" aria-label={l10n.t("Processes that hold GPU memory")}>
        {shown.map(({ pid, name, memoryMiB }) => (
          <li key={pid}>
            <span title={name}>
              <code>{baseName(name)}</code> <span class="muted">PID {pid}</span>
            </span>
            {memoryMiB !== undefined && <span>{formatMiB(memoryMiB)}</span>}
          </li>
        ))}
      </ul>
      {more}
    </>
  );
}

interface GpuCardProps {
  readonly gpu: Gpu;
  readonly isSelected: boolean;
  readonly processes: readonly GpuProcess[];
}

function GpuCard({ gpu, isSelected, processes }: GpuCardProps): JSX.Element {
  const { memoryUsedMiB: used, memoryTotalMiB: total, utilizationPercent, temperatureC, powerWatts } = gpu;
  return (
    <div class="card stack">
      <h3>
        <span class="muted">{gpu.index}</span> {gpu.name} {isSelected && <span class="tag">{l10n.t("in use")}</span>}
      </h3>
      {used !== undefined && total !== undefined && (
        <Meter label={l10n.t("GPU memory")} text={`${formatMiB(used)} / ${formatMiB(total)}`} fraction={used / total} />
      )}
      {utilizationPercent !== undefined && (
        <Meter label={l10n.t("Utilisation")} text={`${utilizationPercent}%`} fraction={utilizationPercent / 100} />
      )}
      <Facts
        layout="inline"
        facts={[
          { label: l10n.t("Temperature"), value: temperatureC !== undefined && `${temperatureC} °C` },
          { label: l10n.t("Power"), value: powerWatts !== undefined && `${Math.round(powerWatts)} W` },
          { label: l10n.t("Architecture"), value: gpu.architecture },
        ]}
      />
      {processes.length > 0 && <Processes processes={processes} />}
    </div>
  );
}

export function LiveGpus({
  status,
  selected,
}: {
  readonly status: GpuStatus;
  readonly selected?: number;
}): JSX.Element {
  if (status.kind === "unavailable")
    return (
      <Section id="gpus" title={l10n.t("GPU now")}>
        <Notice tone="skip" title={status.explanation.cause} />
      </Section>
    );
  const { gpus, processes } = status;
  const unplaced = processes.filter(({ gpuIndex }) => !gpus.some(({ index }) => index === gpuIndex));
  return (
    <Section id="gpus" title={l10n.t("GPU now")}>
      {gpus.map((gpu) => (
        <GpuCard
          key={gpu.index}
          gpu={gpu}
          isSelected={gpus.length > 1 && gpu.index === selected}
          processes={processes.filter(({ gpuIndex }) => gpuIndex === gpu.index)}
        />
      ))}
      {unplaced.length > 0 && <Processes processes={unplaced} />}
      {gpus.length > 1 && (
        <div class="buttons">
          <ActionButton action="selectGpu">{l10n.t("Choose a GPU")}</ActionButton>
        </div>
      )}
    </Section>
  );
}
