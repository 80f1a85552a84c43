// A script under compute-sanitizer.
import { checkingEnvironment } from "../python/checking";
import type { SanitizerFinding, Site } from "../report/types";
import type { Environment } from "../system/system";
import { shortName } from "../trace/kernel-names";
import type { SourceFilter } from "../trace/sites";
import type { Job } from "./job";
import { sourceFilterFor, type Script } from "./script";

export interface Checking {
  readonly env: Environment;
  readonly filter: SourceFilter;
  /** Whether the user can do anything about it. */
  readonly concerns: (finding: SanitizerFinding) => boolean;
}

export async function scriptChecking(job: Job, { executable, sources }: Script): Promise<Checking> {
  const { system, request, env, folder } = job;
  const placeOf = (kernel: string): Site | undefined => sources.definitionOf(shortName(kernel));
  return {
    env: await checkingEnvironment(system, executable, env, folder, request.env),
    filter: sourceFilterFor(job, placeOf),
    // A bad index or size of the user's can send a library's kernel out of bounds, but its barriers are its own.
    concerns: ({ tool, kernel, site }) =>
      tool === "memcheck" || site !== undefined || sources.definitionOf(kernel ?? "") !== undefined,
  };
}
