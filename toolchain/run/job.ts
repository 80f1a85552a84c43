import type { Toolkit } from "../find/types";
import type { Report } from "../report/types";
import type { Environment, System } from "../system/system";
import type { RunRequest } from "./options";
import type { Script } from "./script";

/** All that is settled before the first start. */
export interface Job {
  readonly system: System;
  readonly request: RunRequest;
  readonly executable: string;
  readonly script?: Script;
  readonly toolkit?: Toolkit;
  readonly cwd: string;
  /** The whole environment. */
  readonly env: Environment;
  readonly launcher: readonly string[];
  /** This run's own, and removed after it. */
  readonly folder: string;
}

/** The parts of a report that a mode fills in. */
export type Measured = Omit<Report, "format" | "version" | "id" | "createdAt" | "mode" | "program">;

/** A launcher's machine may see nothing of ours but the trace folder. */
export async function whereProgramSees({ system, launcher, folder }: Job, file: string): Promise<string> {
  if (launcher.length === 0) return file;
  const copy = system.path.join(folder, system.path.basename(file));
  await system.files.copy(file, copy);
  return copy;
}

/** Where the first start leaves its records. */
export function recordFolder({ system, folder }: Job, step = 1): string {
  return system.path.join(folder, `start-${step}`);
}
