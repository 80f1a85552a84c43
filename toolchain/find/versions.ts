/** Compares dotted numbers; a missing part counts as zero. */
export function compareVersions(a: string, b: string): number {
  const left = a.split(".");
  const right = b.split(".");
  for (let index = 0; index < Math.max(left.length, right.length); index++) {
    const difference = (parseInt(left[index] ?? "") || 0) - (parseInt(right[index] ?? "") || 0);
    if (difference !== 0) return difference;
  }
  return 0;
}

export function isAtLeast(version: string, least: string): boolean {
  return compareVersions(version, least) >= 0;
}

export function majorOf(version: string): number {
  return parseInt(version);
}

/** 90 for "sm_90" and for "sm_90a". */
export function architectureNumber(architecture: string): number {
  return parseInt(architecture.replace(/^\D+/, ""));
}
