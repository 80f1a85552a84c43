// How a run is named wherever the page mentions one.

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
