import type { Dim3 } from "./types";

/** Three significant digits, but never an exponent. */
export function formatNumber(value: number): string {
  return Math.abs(value) >= 100 ? Math.round(value).toString() : Number(value.toPrecision(3)).toString();
}

function scaled(value: number, step: number, units: readonly string[]): string {
  let unit = 0;
  for (; Math.abs(value) >= step - 0.5 && unit < units.length - 1; unit++) value /= step;
  return `${formatNumber(value)} ${units[unit]}`;
}

export function formatDuration(ns: number): string {
  return scaled(ns, 1000, ["ns", "µs", "ms", "s"]);
}

export function formatBytes(bytes: number): string {
  return scaled(bytes, 1024, ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"]);
}

export function formatBandwidth(bytesPerSecond: number): string {
  return `${formatNumber(bytesPerSecond / 1e9)} GB/s`;
}

export function formatFlops(flopsPerSecond: number): string {
  return scaled(flopsPerSecond, 1000, ["FLOP/s", "kFLOP/s", "MFLOP/s", "GFLOP/s", "TFLOP/s"]);
}

export function formatPercent(fraction: number): string {
  if (fraction > 0 && fraction < 0.001) return "<0.1%";
  return `${fraction < 0.1 ? Number((fraction * 100).toFixed(1)) : Math.round(fraction * 100)}%`;
}

export function formatCount(count: number): string {
  return count.toLocaleString("en-US");
}

/** `256`, or `16×16`: trailing ones are left out. */
export function formatDim3([x, y, z]: Dim3): string {
  return (z !== 1 ? [x, y, z] : y !== 1 ? [x, y] : [x]).join("×");
}

export function volume([x, y, z]: Dim3): number {
  return x * y * z;
}
