// Plain data with no imports, so that the webview can use these types.

/** What went wrong and what to do, in the user's language. */
export interface Explanation {
  readonly cause: string;
  readonly cure: string;
  /** Ready to paste into this system's shell: sh, or PowerShell on Windows. */
  readonly command?: string;
}

/** The user's choices. Each one left out is made for them. */
export interface ToolchainChoice {
  /** A toolkit's folder, its nvcc, or a version such as "12.4". */
  readonly toolkit?: string;
  /** The path or name of g++, clang++ or cl.exe. */
  readonly hostCompiler?: string;
  /** A GPU's index, as nvidia-smi counts, or its UUID. */
  readonly gpu?: string;
  /** A Python interpreter's path or name, or an environment's folder. */
  readonly python?: string;
}

export interface Toolkit {
  /** The compiler to start; it may be a wrapper script. */
  readonly nvcc: string;
  /** With links resolved; it tells one toolkit from another. */
  readonly root: string;
  /** Such as "13.0". */
  readonly version: string;
  /** Such as "13.0.88". */
  readonly fullVersion: string;
  readonly layout: "nvidia" | "conda" | "distribution" | "wheel";
  readonly includeFolders: readonly string[];
  readonly libraryFolders: readonly string[];
  /** Such as "sm_90", oldest first. Empty when nvcc would not say. */
  readonly architectures: readonly string[];
  readonly cupti?: Cupti;
  readonly tools: Readonly<Partial<Record<ToolName, string>>>;
}

export type ToolName = "ncu" | "nsys" | "compute-sanitizer" | "cuobjdump" | "nvdisasm" | "cuda-gdb" | "cu++filt";

export interface Cupti {
  readonly includeFolder: string;
  /** Holds the library, and on Windows its DLL. */
  readonly libraryFolder: string;
  /** Such as "libcupti.so", "libcupti.so.13" or "cupti.lib". */
  readonly libraryFile: string;
}

/** A field that nvidia-smi gives as [N/A], or not at all, is left out. */
export interface Gpu {
  /** As nvidia-smi counts: along the PCI bus. */
  readonly index: number;
  /** As CUDA counts by default: fastest first. Known where the driver was asked. */
  readonly cudaIndex?: number;
  readonly name: string;
  readonly uuid?: string;
  /** Such as "sm_90". */
  readonly architecture?: string;
  readonly memoryTotalMiB?: number;
  readonly memoryUsedMiB?: number;
  readonly utilizationPercent?: number;
  readonly temperatureC?: number;
  readonly powerWatts?: number;
}

export interface GpuProcess {
  readonly pid: number;
  readonly name: string;
  readonly gpuIndex?: number;
  /** Windows does not tell. */
  readonly memoryMiB?: number;
}

export type DriverProblem =
  | "absent"
  | "not-loaded"
  | "version-mismatch"
  | "no-library"
  | "no-permission"
  | "no-devices"
  | "gpu-lost"
  | "hung"
  | "unreadable";

export type GpuQuery =
  | { readonly kind: "ok"; readonly driverVersion?: string; readonly gpus: readonly Gpu[] }
  | { readonly kind: "unavailable"; readonly problem: DriverProblem; readonly detail: string };

export type GpuStatus =
  | { readonly kind: "ok"; readonly gpus: readonly Gpu[]; readonly processes: readonly GpuProcess[] }
  | { readonly kind: "unavailable"; readonly explanation: Explanation };

export interface CompilerIdentity {
  readonly kind: "gcc" | "clang" | "msvc";
  readonly path: string;
  /** Such as "12.2.0", or "19.38.33130" for MSVC. */
  readonly version: string;
}
