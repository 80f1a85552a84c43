// What one multiprocessor (SM) of each compute capability can hold. Sources: the technical specifications in the
// CUDA programming guide, and the allocation units in the toolkit's cuda_occupancy.h.

export interface Architecture {
  /** Such as `sm_90`. */
  readonly name: string;
  readonly family: string;
  readonly maxThreadsPerBlock: number;
  readonly maxWarpsPerSm: number;
  readonly maxBlocksPerSm: number;
  readonly registersPerSm: number;
  readonly maxRegistersPerBlock: number;
  readonly maxRegistersPerThread: number;
  /** A warp's registers all come from one of this many equal parts of the register file. */
  readonly registerPartitions: number;
  readonly sharedBytesPerSm: number;
  /** For a kernel that opts in to more than `DEFAULT_SHARED_BYTES_PER_BLOCK`, where it can. */
  readonly maxSharedBytesPerBlock: number;
  /** What the driver keeps for itself in each block. */
  readonly reservedSharedBytes: number;
  readonly sharedAllocationUnit: number;
}

const KIB = 1024;
export const DEFAULT_SHARED_BYTES_PER_BLOCK = 48 * KIB;

function architecture(
  capability: number,
  family: string,
  [maxWarpsPerSm, maxBlocksPerSm, sharedKibPerSm]: [warps: number, blocks: number, sharedKib: number],
  exceptions: Partial<Architecture> = {},
): Architecture {
  const sharedBytesPerSm = sharedKibPerSm * KIB;
  const reservedSharedBytes = capability >= 80 ? KIB : 0;
  return {
    name: `sm_${capability}`,
    family,
    maxThreadsPerBlock: 1024,
    maxWarpsPerSm,
    maxBlocksPerSm,
    registersPerSm: 64 * KIB,
    maxRegistersPerBlock: 64 * KIB,
    maxRegistersPerThread: 255,
    registerPartitions: 4,
    sharedBytesPerSm,
    maxSharedBytesPerBlock: capability >= 70 ? sharedBytesPerSm - reservedSharedBytes : DEFAULT_SHARED_BYTES_PER_BLOCK,
    reservedSharedBytes,
    sharedAllocationUnit: capability >= 80 ? 128 : 256,
    ...exceptions,
  };
}

/** Oldest first. */
export const ARCHITECTURES: readonly Architecture[] = [
  architecture(50, "Maxwell", [64, 32, 64]),
  architecture(52, "Maxwell", [64, 32, 96]),
  architecture(53, "Maxwell", [64, 32, 64], { maxRegistersPerBlock: 32 * KIB }),
  architecture(60, "Pascal", [64, 32, 64], { registerPartitions: 2 }),
  architecture(61, "Pascal", [64, 32, 96]),
  architecture(62, "Pascal", [64, 32, 64], { maxRegistersPerBlock: 32 * KIB }),
  architecture(70, "Volta", [64, 32, 96]),
  architecture(72, "Volta", [64, 32, 96]),
  architecture(75, "Turing", [32, 16, 64]),
  architecture(80, "Ampere", [64, 32, 164]),
  architecture(86, "Ampere", [48, 16, 100]),
  architecture(87, "Ampere", [48, 16, 164]),
  architecture(88, "Ampere", [48, 16, 100]),
  architecture(89, "Ada", [48, 24, 100]),
  architecture(90, "Hopper", [64, 32, 228]),
  architecture(100, "Blackwell", [64, 32, 228]),
  // CUDA 12's name for sm_110.
  architecture(101, "Blackwell", [48, 24, 228]),
  architecture(103, "Blackwell", [64, 32, 228]),
  architecture(110, "Blackwell", [48, 24, 228]),
  architecture(120, "Blackwell", [48, 24, 100]),
  architecture(121, "Blackwell", [48, 24, 100]),
];

/** Takes `sm_90`, `sm_90a`, `compute_90`, `90` or `9.0`. An architecture that is not listed is never guessed. */
export function findArchitecture(name: string): Architecture | undefined {
  const match = /^(?:sm_?|compute_)?(\d+)\.?(\d)[af]?$/i.exec(name.trim());
  return match ? ARCHITECTURES.find((known) => known.name === `sm_${match[1]}${match[2]}`) : undefined;
}
