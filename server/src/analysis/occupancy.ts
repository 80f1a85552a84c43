// Theoretical occupancy. Pure, so that the panel can use it too.
import { DEFAULT_SHARED_BYTES_PER_BLOCK, type Architecture } from "./architectures";

export { ARCHITECTURES, findArchitecture, type Architecture } from "./architectures";

export type Limiter = "registers" | "shared" | "warps" | "blocks";

export interface KernelResources {
  /** Per thread. */
  readonly registers: number;
  /** Per block, static and dynamic together. */
  readonly sharedBytes: number;
}

export interface Occupancy {
  /** 0 for a launch that cannot run. */
  readonly blocksPerSm: number;
  /** Resident warps over the most that an SM holds, from 0 to 1. */
  readonly occupancy: number;
  readonly limiter: Limiter;
  readonly warpsPerSm: number;
  /** How many blocks each resource alone would allow; null for one that the kernel does not use. */
  readonly limits: Readonly<Record<Limiter, number | null>>;
  /** The launch runs only after `cudaFuncSetAttribute` raises the kernel's limit on dynamic shared memory. */
  readonly needsSharedOptIn: boolean;
}

export interface OccupancyPoint extends Occupancy {
  readonly blockSize: number;
}

const WARP_SIZE = 32;
const REGISTER_ALLOCATION_UNIT = 256;
/** A launch is checked as if it had warps in four partitions; sm_60 has two, but refuses what sm_61 would. */
const CHECKED_PARTITIONS = 4;
/** In a tie the hardware's own limit is named, since saving registers or shared memory would gain nothing. */
const LIMITERS: readonly Limiter[] = ["warps", "blocks", "registers", "shared"];

const roundUp = (value: number, unit: number): number => Math.ceil(value / unit) * unit;

function blocksByRegisters(architecture: Architecture, registers: number, warps: number): number | null {
  if (registers === 0) return null;
  const perWarp = roundUp(registers * WARP_SIZE, REGISTER_ALLOCATION_UNIT);
  if (registers > architecture.maxRegistersPerThread) return 0;
  if (perWarp * roundUp(warps, CHECKED_PARTITIONS) > architecture.maxRegistersPerBlock) return 0;
  const warpsPerPartition = Math.floor(architecture.registersPerSm / architecture.registerPartitions / perWarp);
  return Math.floor((warpsPerPartition * architecture.registerPartitions) / warps);
}

function blocksByShared(architecture: Architecture, sharedBytes: number): number | null {
  if (sharedBytes > architecture.maxSharedBytesPerBlock) return 0;
  const allocated = roundUp(sharedBytes + architecture.reservedSharedBytes, architecture.sharedAllocationUnit);
  return allocated === 0 ? null : Math.floor(architecture.sharedBytesPerSm / allocated);
}

/** Assumes the default split between shared memory and L1 cache, and no clusters. */
export function computeOccupancy(architecture: Architecture, kernel: KernelResources, blockSize: number): Occupancy {
  const warps = Math.max(1, Math.ceil(blockSize / WARP_SIZE));
  const isBlockValid = blockSize >= 1 && blockSize <= architecture.maxThreadsPerBlock;
  const limits = {
    warps: isBlockValid ? Math.floor(architecture.maxWarpsPerSm / warps) : 0,
    blocks: architecture.maxBlocksPerSm,
    registers: blocksByRegisters(architecture, kernel.registers, warps),
    shared: blocksByShared(architecture, kernel.sharedBytes),
  };
  const allowed = (limiter: Limiter): number => limits[limiter] ?? Infinity;
  const limiter = LIMITERS.reduce((tightest, next) => (allowed(next) < allowed(tightest) ? next : tightest));
  const blocksPerSm = allowed(limiter);
  const warpsPerSm = blocksPerSm * warps;
  return {
    blocksPerSm,
    occupancy: warpsPerSm / architecture.maxWarpsPerSm,
    limiter,
    warpsPerSm,
    limits,
    needsSharedOptIn: blocksPerSm > 0 && kernel.sharedBytes > DEFAULT_SHARED_BYTES_PER_BLOCK,
  };
}

/** One point for each block size that is a whole number of warps. */
export function occupancyCurve(architecture: Architecture, kernel: KernelResources): OccupancyPoint[] {
  return Array.from({ length: architecture.maxThreadsPerBlock / WARP_SIZE }, (_, index) => {
    const blockSize = (index + 1) * WARP_SIZE;
    return { blockSize, ...computeOccupancy(architecture, kernel, blockSize) };
  });
}
