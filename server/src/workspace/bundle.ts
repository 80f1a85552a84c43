import path from "node:path";
import { createEngine, type Engine } from "./engine";
import type { Sources } from "./sources";
import { spareTheCompiler } from "./v8-tuning";

/** The running bundle, in dist/ beside the parser. Started as a worker, it must call `serveJobs`. */
export interface Bundle {
  readonly file: string;
}

export function packageRootOf(bundle: Bundle): string {
  return path.dirname(path.dirname(bundle.file));
}

export function startEngine(sources: Sources, bundle: Bundle): Promise<Engine> {
  spareTheCompiler();
  return createEngine(sources, path.dirname(bundle.file));
}
