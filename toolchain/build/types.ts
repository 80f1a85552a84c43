import type { Explanation, Gpu, ToolchainChoice, Toolkit } from "../find/types";
import type { Environment } from "../system/system";

export type BuildProfile = "release" | "debug";

/** What the user may set, in the settings or on the command line. */
export interface BuildOptions extends ToolchainChoice {
  /** Such as "sm_90". By default, that of the GPU that is there. */
  readonly arch?: string;
  /** "release" (the default) is -O3 -g -lineinfo; "debug" is -g -G. */
  readonly profile?: BuildProfile;
  /** nvcc's arguments, one to an element. They win over ours. */
  readonly flags?: readonly string[];
  readonly includeFolders?: readonly string[];
  /** NAME or NAME=VALUE. */
  readonly defines?: readonly string[];
  /** The editor's text of open files, by absolute path. It counts where it differs from what the saved bytes give. */
  readonly texts?: Readonly<Record<string, string>>;
  /** What the run adds to the environment, which may show it other GPUs. */
  readonly runVariables?: Environment;
  /** A CMake project's configure preset, or false for none. By default, the one whose name suits the profile. */
  readonly preset?: string | false;
  /** For a CMake project. They win over Warpwise's own and a preset's. */
  readonly cmakeVariables?: Readonly<Record<string, string>>;
  /** What relative paths start from. By default, the system's working folder. */
  readonly cwd?: string;
  readonly signal?: AbortSignal;
}

export interface BuildProgress {
  /** Called before each command starts. */
  readonly onCommand?: (command: string) => void;
  /** The tools' own output, as it comes. */
  readonly onOutput?: (text: string) => void;
}

export interface BuildRequest extends BuildOptions, BuildProgress {
  /** The program's source files. Those that belong with a single file are found for it. Or one project folder. */
  readonly files: readonly string[];
  /** Build with CMake or Make instead: see `findProject`. */
  readonly project?: Project;
  /** One of `listTargets`. By default, the one that holds `files[0]`, or the only one. */
  readonly target?: string;
  /** Also put the executable here. */
  readonly output?: string;
  /** Refuse what can be compiled but not run. */
  readonly isToRun?: boolean;
  /** Ignore the cache. */
  readonly rebuild?: boolean;
}

export interface Project {
  readonly kind: "cmake" | "make";
  readonly folder: string;
}

export interface ProjectTarget {
  readonly name: string;
  /** Absolute. Absent for a Make target that names no file. */
  readonly executable?: string;
  /** Absolute, as far as they are known. */
  readonly sources: readonly string[];
  readonly includeFolders?: readonly string[];
  /** Text that holds the flags of its commands, and perhaps of others. */
  readonly flags?: string;
}

export interface BuildDiagnostic extends Partial<Explanation> {
  readonly severity: "error" | "warning" | "note";
  readonly tool: "nvcc" | "ptxas" | "compiler" | "linker" | "cmake" | "make";
  /** The user's own file, absolute. Absent where the tool named none. */
  readonly file?: string;
  /** Both start at 1. */
  readonly line?: number;
  readonly column?: number;
  /** Such as "C2065" or "177-D". */
  readonly code?: string;
  readonly message: string;
}

interface BuildLog {
  /** The exact commands, quoted for this system's shell. */
  readonly commands: readonly string[];
  readonly diagnostics: readonly BuildDiagnostic[];
  /** What was decided for the user, a sentence each, such as which library was linked and why. */
  readonly notes: readonly string[];
  readonly output: string;
  readonly durationMs: number;
}

export interface BuiltProgram extends BuildLog {
  readonly status: "built";
  /** Its debug information names the user's own files. Of a PyTorch extension, it is the object file. */
  readonly executable: string;
  readonly cached: boolean;
  /** The files that were compiled, then the user's own headers. For a project, its own file comes last. */
  readonly sources: readonly string[];
  /** For a CMake or Make build: the target's name and the project's folder. */
  readonly target?: { readonly name: string; readonly project: string };
  readonly toolkit: Toolkit;
  /** Absent when the project or the user's flags chose it. */
  readonly arch?: string;
  /** Absent when no GPU could be reached. */
  readonly gpu?: Gpu;
  /** The whole environment to run it in: it finds the toolkit's libraries and sees the chosen GPU. */
  readonly runEnvironment: Environment;
}

export type BuildResult =
  | BuiltProgram
  /** Holds at least one error. */
  | (BuildLog & { readonly status: "failed" })
  | (BuildLog & { readonly status: "aborted" })
  /** Nothing could be tried: no such file, no toolkit, no host compiler, a bad option. */
  | (BuildLog & { readonly status: "refused"; readonly explanation: Explanation });
