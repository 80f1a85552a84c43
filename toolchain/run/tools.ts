import type { Unavailable } from "../report/types";
import { findProgram } from "../system/search";
import type { Job, Measured } from "./job";
import { createStarter } from "./start";

export async function findTool(
  { system, toolkit }: Job,
  name: "ncu" | "compute-sanitizer",
): Promise<string | undefined> {
  return toolkit?.tools[name] ?? findProgram(system, name);
}

/** A missing tool does not keep the program from running. */
export async function runWithoutTool(job: Job, unavailable: Unavailable): Promise<Measured> {
  job.request.onProgress?.({ kind: "running", step: 1, steps: 1 });
  const { outcome, wallNs } = await createStarter(job, false)({});
  return { outcome, wallNs, unavailable };
}
