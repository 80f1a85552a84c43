// What there is to say of some files, once the units that see them have been merged.
import * as l10n from "@vscode/l10n";
import type { PlacedFinding, PlacedKernel, Problem } from "./results";

export interface Verdict {
  readonly findings: readonly PlacedFinding[];
  readonly kernels: readonly PlacedKernel[];
  readonly problems: readonly Problem[];
}

export const NO_VERDICT: Verdict = { findings: [], kernels: [], problems: [] };

/** Silence must not pass for a clean result. */
export function skippedKernelsOf({ kernels }: Verdict): Problem[] {
  return kernels.flatMap(({ name, place, skipped }) =>
    skipped
      ? [
          {
            file: place.file,
            place,
            message: describeSkipping(name, skipped),
            isRefusal: false,
            unchecked: "kernel" as const,
          },
        ]
      : [],
  );
}

/** All that the user must hear of beside the findings. */
export function noticesOf(verdict: Verdict): Problem[] {
  return [...verdict.problems, ...skippedKernelsOf(verdict)];
}

export function describeSkipping(kernel: string, reason: NonNullable<PlacedKernel["skipped"]>): string {
  return reason === "budget"
    ? l10n.t("Kernel '{0}' was skipped: it passes the limit of work per kernel.", kernel)
    : l10n.t("Kernel '{0}' was skipped: its code could not be read.", kernel);
}

export function countKernels({ kernels }: Verdict): { analysed: number; skipped: number } {
  const skipped = kernels.filter((kernel) => kernel.skipped).length;
  return { analysed: kernels.length - skipped, skipped };
}
