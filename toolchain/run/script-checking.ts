// A script under compute-sanitizer.
import { locateEmbedded, pythonHoldsCuda, type LocatedSources } from "../../server/src/api";
import { checkingEnvironment } from "../python/checking";
import { SCRIPT_FILE } from "../python/interpreter";
import { isLibraryName } from "../report/kernel-labels";
import { siteKey, sourceNameOf } from "../report/statistics";
import type { SanitizerFinding } from "../report/types";
import type { Environment } from "../system/system";
import { shortName } from "../trace/kernel-names";
import type { SourceFilter } from "../trace/sites";
import type { Job } from "./job";
import { sourceFilterFor, type PlaceFinder, type Script } from "./script";

export interface Checking {
  readonly env: Environment;
  readonly filter: SourceFilter;
  /** Whether the user can do anything about it. */
  readonly concerns: (finding: SanitizerFinding) => boolean;
}

/** Finds a line of a kernel's generated source in the string that it came from; failing that, the kernel's first. */
async function placeFinder({ system, request }: Job, { sources }: Script): Promise<PlaceFinder> {
  const wasmFolder = system.path.join(request.packageRoot, "dist");
  const embedded: LocatedSources["sources"][number][] = [];
  for (const [file, text] of sources.texts)
    if (SCRIPT_FILE.test(file) && pythonHoldsCuda(text))
      embedded.push(...(await locateEmbedded(file, wasmFolder)).sources);
  return (signature, line) => {
    const kernel = shortName(signature);
    const holders = embedded.filter(({ kernels }) => kernels.some(({ name }) => name === sourceNameOf(kernel)));
    const places = holders.flatMap((source) => source.placeOfLine(line) ?? []);
    // Of two strings that define one name, either may have run.
    const isCertain = new Set(places.map(siteKey)).size === 1 && !isLibraryName(kernel);
    return isCertain
      ? { file: system.path.normalize(places[0]!.file), line: places[0]!.line }
      : sources.definitionOf(kernel);
  };
}

export async function scriptChecking(job: Job, script: Script): Promise<Checking> {
  const { system, request, env, folder } = job;
  const { executable, sources } = script;
  return {
    env: await checkingEnvironment(system, executable, env, folder, request.env),
    filter: sourceFilterFor(job, await placeFinder(job, script)),
    // A bad index or size of the user's can send a library's kernel out of bounds, but its barriers are its own.
    concerns: ({ tool, kernel, site }) =>
      tool === "memcheck" || site !== undefined || sources.definitionOf(kernel ?? "") !== undefined,
  };
}
