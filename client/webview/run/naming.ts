// How a run is named wherever the page mentions one.
import * as l10n from "@vscode/l10n";
import type { RunMode } from "../../../toolchain/api";

export function modeLabel(mode: RunMode): string {
  return {
    trace: l10n.t("Run"),
    benchmark: l10n.t("Benchmark"),
    sanitize: l10n.t("Check"),
    profile: l10n.t("Profile"),
    emulate: l10n.t("On the CPU"),
  }[mode];
}

function knownLocale(): string | undefined {
  try {
    return Intl.DateTimeFormat.supportedLocalesOf(document.documentElement.lang)[0];
  } catch {
    // VS Code also has languages that are no locale.
    return undefined;
  }
}

/** The time alone for a run of today. */
export function formatWhen(createdAt: string): string {
  const date = new Date(createdAt);
  if (Number.isNaN(date.getTime())) return createdAt;
  const isToday = date.toDateString() === new Date().toDateString();
  const parts = isToday ? ({ second: "2-digit" } as const) : ({ month: "short", day: "numeric" } as const);
  return date.toLocaleString(knownLocale(), { ...parts, hour: "2-digit", minute: "2-digit", hourCycle: "h23" });
}
