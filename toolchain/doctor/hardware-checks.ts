import * as l10n from "@vscode/l10n";
import { installDriver } from "../find/cures";
import { explainAbsentGpu } from "../find/gpus";
import type { Gpu } from "../find/types";
import { joinSentences } from "../system/sentences";
import type { Facts } from "./facts";
import { fail, ok, skip, warn, type Verdict } from "./verdict";

/** The driver answered, and its answer is that the GPU is at fault. */
function isGpuFault({ query }: Facts): boolean {
  return query.kind === "unavailable" && (query.problem === "no-devices" || query.problem === "gpu-lost");
}

export function checkDriver(facts: Facts): Verdict {
  const { query, diagnosis, ceiling, host } = facts;
  if (isGpuFault(facts)) return skip(l10n.t("The driver answers, but has no GPU to report on."));
  if (query.kind === "unavailable") {
    const onCpu =
      host.kind !== "macos" &&
      l10n.t("With no GPU, programs still run on the CPU: use Run on CPU in the editor, or warpwise run --emulate.");
    return fail(diagnosis!.problem, { ...diagnosis!, cure: joinSentences([diagnosis!.cure, onCpu]) }, query.detail);
  }
  if (!query.driverVersion && ceiling) return ok(l10n.t("The driver runs CUDA up to {0}.", ceiling));
  if (!query.driverVersion)
    return warn("driver-version-unknown", {
      cause: l10n.t("The driver answers, but does not tell its version."),
      ...installDriver(host),
    });
  return ok(
    ceiling
      ? l10n.t(
          'Driver {0}, which runs CUDA up to {1}. That is nvidia-smi\'s "CUDA Version": a ceiling, not what is installed.',
          query.driverVersion,
          ceiling,
        )
      : l10n.t("Driver {0}.", query.driverVersion),
  );
}

export function gpuFigures({ architecture, memoryTotalMiB }: Gpu): string {
  return [architecture, memoryTotalMiB && `${(memoryTotalMiB / 1024).toFixed(1)} GiB`].filter(Boolean).join(", ");
}

export function checkGpu(facts: Facts): Verdict {
  const { query, diagnosis, gpus, choice, system } = facts;
  if (query.kind === "unavailable")
    return isGpuFault(facts)
      ? fail(diagnosis!.problem, diagnosis!, query.detail)
      : skip(l10n.t("No GPU can be seen without the driver."));
  if (gpus.length === 0 && choice.gpu) return fail("gpu-choice-absent", explainAbsentGpu(query.gpus, choice.gpu));
  if (gpus.length === 0)
    return fail("gpu-hidden", {
      cause: l10n.t(
        "CUDA_VISIBLE_DEVICES is '{0}', which hides every GPU from programs.",
        system.env.CUDA_VISIBLE_DEVICES ?? "",
      ),
      cure: l10n.t("Unset it, and take it out of wherever it is set."),
      command: system.platform === "windows" ? "Remove-Item Env:CUDA_VISIBLE_DEVICES" : "unset CUDA_VISIBLE_DEVICES",
    });
  const descriptions = gpus.map((gpu) => (gpuFigures(gpu) ? `${gpu.name} (${gpuFigures(gpu)})` : gpu.name));
  const count = (description: string): number => descriptions.filter((each) => each === description).length;
  return ok([...new Set(descriptions)].map((each) => (count(each) > 1 ? `${count(each)} × ${each}` : each)).join("; "));
}
