import type { PlatformPath } from "node:path";
import type { Readable } from "node:stream";

export type Environment = Readonly<Record<string, string | undefined>>;

/** All that the toolchain asks of the machine. It is passed in, so that Windows logic can be tested on Linux. */
export interface System {
  readonly platform: "linux" | "windows" | "macos";
  /** `path.win32` or `path.posix`, to match `platform`. */
  readonly path: PlatformPath;
  readonly env: Environment;
  readonly home: string;
  readonly userName: string;
  readonly cwd: string;
  readonly tempFolder: string;
  /** Per user, outside any project. It may not exist yet, and its name may be unfit for nvcc. */
  readonly cacheFolder: string;
  readonly files: FileSystem;
  /** Never rejects: whatever went wrong is in the result. */
  run(request: ProcessRequest): Promise<ProcessResult>;
}

/** Reads answer "absent" for whatever cannot be read. Writes create missing folders, and throw when they fail. */
export interface FileSystem {
  /** Follows links. */
  stat(path: string): Promise<FileStatus | undefined>;
  readBytes(path: string): Promise<Uint8Array | undefined>;
  readText(path: string): Promise<string | undefined>;
  /** Sorted names. */
  list(folder: string): Promise<string[]>;
  /** The path itself when it cannot be resolved. */
  realPath(path: string): Promise<string>;
  /** A reader sees the old content or the new, never a part. */
  write(path: string, content: string | Uint8Array): Promise<void>;
  /** Replaces `to` in one step, and keeps the permissions of `from`. */
  copy(from: string, to: string): Promise<void>;
  makeFolder(path: string): Promise<void>;
  /** Creates a new private folder whose path is `prefix` and a few random characters. */
  makeUniqueFolder(prefix: string): Promise<string>;
  /** Removes a file or a whole folder if it can; never throws. */
  remove(path: string): Promise<void>;
  /** Waits until no living process holds the lock file, takes it, and gives the way to release it. An abort ends the wait. */
  lock(path: string, signal?: AbortSignal): Promise<() => Promise<void>>;
}

export interface FileStatus {
  readonly kind: "file" | "folder" | "other";
  readonly size: number;
  readonly modifiedMs: number;
  /** When it was last written, replaced or renamed. No copy or archive carries this date over. */
  readonly changedMs: number;
  readonly executable: boolean;
}

export interface ProcessRequest {
  readonly file: string;
  readonly args: readonly string[];
  readonly cwd?: string;
  /** The whole environment; the system's by default. */
  readonly env?: Environment;
  /** This and `signal` end the whole process tree. */
  readonly timeoutMs?: number;
  readonly signal?: AbortSignal;
  /** For the process and for each that it starts: past it, their allocations fail. Windows has no such limit. */
  readonly memoryLimitBytes?: number;
  /** Closed by default. */
  readonly stdin?: "inherit" | Readable;
  /** The process writes straight to our own output, and nothing is captured. */
  readonly inheritOutput?: boolean;
  readonly onOutput?: (text: string, stream: "stdout" | "stderr") => void;
  /** Of the output, by iconv-lite's names. UTF-8 by default. */
  readonly encoding?: string;
  /** Characters kept of each stream; `onOutput` still sees the rest. */
  readonly outputLimit?: number;
  /** Hands the arguments to Windows unquoted, as cmd.exe needs. */
  readonly verbatimArguments?: boolean;
}

export interface ProcessResult {
  readonly outcome: "exited" | "killed" | "timed-out" | "aborted" | "not-started";
  /** Set only when the outcome is "exited". */
  readonly exitCode?: number;
  /** Such as "SIGSEGV", when the outcome is "killed". */
  readonly signal?: string;
  readonly stdout: string;
  /** For "not-started", the system's reason. */
  readonly stderr: string;
  /** Both streams in the order that they arrived. */
  readonly output: string;
  readonly truncated: boolean;
  readonly durationMs: number;
}
