import type { GlobalTraffic, KernelProfile } from "./types";

export interface ProfileFigures {
  readonly bytesPerSecond?: number;
  /** Of the peak, from 0 to 1. */
  readonly bandwidthFraction?: number;
  readonly loadSectorsPerRequest?: number;
  readonly storeSectorsPerRequest?: number;
  /** Absent for a kernel that does no floating-point arithmetic. */
  readonly roofline?: RooflinePoint;
}

/** The roof at x FLOP/byte is min(peakFlopsPerSecond, x × peakBytesPerSecond). */
export interface RooflinePoint {
  readonly precision: "fp32" | "fp64";
  readonly flopsPerByte: number;
  readonly flopsPerSecond: number;
  readonly peakFlopsPerSecond: number;
  readonly peakBytesPerSecond: number;
  /** Which side of the ridge the kernel lies on. */
  readonly bound: "memory" | "compute";
  /** Of the roof above the kernel, from 0 to 1. */
  readonly roofFraction: number;
}

function sectorsPerRequest(traffic: GlobalTraffic | undefined): number | undefined {
  return traffic?.requests ? traffic.sectors / traffic.requests : undefined;
}

function rooflinePoint({
  arithmetic,
  dramBytes,
  peakBytesPerSecond,
  durationNs,
}: KernelProfile): RooflinePoint | undefined {
  if (!arithmetic?.flops || !arithmetic.peakFlopsPerSecond || !dramBytes || !peakBytesPerSecond || !durationNs)
    return undefined;
  const { precision, flops, peakFlopsPerSecond } = arithmetic;
  const flopsPerByte = flops / dramBytes;
  const flopsPerSecond = (flops / durationNs) * 1e9;
  const memoryRoof = flopsPerByte * peakBytesPerSecond;
  return {
    precision,
    flopsPerByte,
    flopsPerSecond,
    peakFlopsPerSecond,
    peakBytesPerSecond,
    bound: memoryRoof < peakFlopsPerSecond ? "memory" : "compute",
    roofFraction: flopsPerSecond / Math.min(memoryRoof, peakFlopsPerSecond),
  };
}

export function profileFigures(kernel: KernelProfile): ProfileFigures {
  const { dramBytes, durationNs, peakBytesPerSecond } = kernel;
  const bytesPerSecond = dramBytes !== undefined && durationNs ? (dramBytes / durationNs) * 1e9 : undefined;
  return {
    bytesPerSecond,
    bandwidthFraction:
      bytesPerSecond !== undefined && peakBytesPerSecond ? bytesPerSecond / peakBytesPerSecond : undefined,
    loadSectorsPerRequest: sectorsPerRequest(kernel.loads),
    storeSectorsPerRequest: sectorsPerRequest(kernel.stores),
    roofline: rooflinePoint(kernel),
  };
}
