// What there is to say of some files, once the units that see them have been merged.
import * as l10n from "@vscode/l10n";
import type { Damage } from "../syntax/damage";
import type { PlacedFinding, PlacedKernel, Problem } from "./results";

export interface Verdict {
  readonly findings: readonly PlacedFinding[];
  readonly kernels: readonly PlacedKernel[];
  readonly problems: readonly Problem[];
}

export const NO_VERDICT: Verdict = { findings: [], kernels: [], problems: [] };

/** Silence must not pass for a clean result. */
function skippedKernelsOf({ kernels }: Verdict): Problem[] {
  return kernels.flatMap(({ name, place: namePlace, skipped, damage }): Problem[] => {
    if (!skipped) return [];
    const place = damage?.place ?? namePlace;
    const message = damage ? describeDamage(name, damage.kind) : describeSkipping(name, skipped);
    return [{ file: place.file, place, message, isRefusal: false, unchecked: "kernel" }];
  });
}

function describeDamage(kernel: string, kind: Damage["kind"]): string {
  switch (kind) {
    case "code":
      return l10n.t(
        "Kernel '{0}' was skipped: its code could not be read here. Look for a missing ';', ',' or bracket.",
        kernel,
      );
    case "unclosed-brace":
      return l10n.t("Kernel '{0}' was skipped: this brace seems never to be closed.", kernel);
    case "unopened-brace":
      return l10n.t("Kernel '{0}' was skipped: this brace seems to close a block that was never opened.", kernel);
  }
}

/** All that the user must hear of beside the findings. */
export function noticesOf(verdict: Verdict): Problem[] {
  return [...verdict.problems, ...skippedKernelsOf(verdict)];
}

export function describeSkipping(kernel: string, reason: NonNullable<PlacedKernel["skipped"]>): string {
  if (reason === "unresolved")
    return l10n.t("Kernel '{0}' was skipped: its text cannot be worked out without running the Python.", kernel);
  return reason === "budget"
    ? l10n.t("Kernel '{0}' was skipped: it passes the limit of work per kernel.", kernel)
    : l10n.t("Kernel '{0}' was skipped: its code could not be read.", kernel);
}

export function countKernels({ kernels }: Verdict): { analysed: number; skipped: number } {
  const skipped = kernels.filter((kernel) => kernel.skipped).length;
  return { analysed: kernels.length - skipped, skipped };
}
