import path from "node:path";
import { createEngine } from "./engine";
import { withPython, type FileEngine } from "./python-engine";
import type { Sources } from "./sources";

/** The running bundle, in dist/ beside the parser. Started as a worker, it must call `serveJobs`. */
export interface Bundle {
  readonly file: string;
}

export function packageRootOf(bundle: Bundle): string {
  return path.dirname(path.dirname(bundle.file));
}

export async function startEngine(sources: Sources, bundle: Bundle): Promise<FileEngine> {
  const wasmFolder = path.dirname(bundle.file);
  return withPython(await createEngine(sources, wasmFolder), sources, wasmFolder);
}
