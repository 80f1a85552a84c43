// Picks from a call stack the line that the user wrote.
import type { PlatformPath } from "node:path";
import { sourceNameOf } from "../report/statistics";
import type { Site } from "../report/types";
import { shortName } from "./kernel-names";
import { isForeign } from "./modules";

export interface SourceFrame {
  readonly module?: string;
  readonly function?: string;
  readonly file?: string;
  readonly line?: number;
  /** The name is of the function that this one was inlined into; addr2line gives no better for a static function. */
  readonly isNameBorrowed?: boolean;
}

const GENERATED = /tmpxft_|\.cudafe1\./;
const SYSTEM_HEADER =
  /^\/usr\/(include|lib)\/|\/include\/(c\+\+|crt|cccl|thrust|cub|nvtx3)\/|\/targets\/[^/]+\/include\/|\/cuda(-[\d.]+)?\/include\/|\/sysroot\/|\/(Microsoft Visual Studio|Windows Kits|NVIDIA GPU Computing Toolkit|vctools)\//i;
const PYTHON_LIBRARY = /\/(site|dist)-packages\/|\/lib(64)?\/python3\.\d+t?\/|\/torchinductor_[^/]*\//;

/** Where source paths are judged: the platform's rules, and the folders of the toolkit's headers. */
export interface SourceFilter {
  readonly path: PlatformPath;
  readonly headerFolders: readonly string[];
  /** For a script: where the user wrote a line of a source that a framework generated, and else the site itself. */
  readonly relocate?: (site: Site, frames: readonly SourceFrame[]) => Site | undefined;
}

function siteOf({ module = "", file, line }: SourceFrame, { path, headerFolders }: SourceFilter): Site | undefined {
  if (!file || !line || !path.isAbsolute(file) || GENERATED.test(file) || isForeign(module)) return undefined;
  const normal = path.normalize(file);
  const isHeader = headerFolders.some((folder) => normal.startsWith(folder + path.sep));
  const isInstalled = [SYSTEM_HEADER, PYTHON_LIBRARY].some((kind) => kind.test(normal.replaceAll("\\", "/")));
  return isHeader || isInstalled ? undefined : { file: normal, line };
}

/** nvcc turns a launch into a call of a host function that has the kernel's name and line, and calls a stub. */
function isKernelWrapper(frame: SourceFrame, stubs: readonly SourceFrame[]): boolean {
  const name = sourceNameOf(shortName(frame.function ?? ""));
  return frame.isNameBorrowed === true || stubs.some((stub) => stub.function?.includes(`${name.length}${name}`));
}

/** What constructs and destroys a file's globals is placed in nvcc's generated code too, but lies outside the user's. */
function isLaunchStub({ function: name = "", file = "" }: SourceFrame): boolean {
  return name.includes("__device_stub_") || (GENERATED.test(file) && !/^(?:_GLOBAL__|__static_init|__tcf_)/.test(name));
}

/** `frames` are innermost first. */
export function userSite(frames: readonly SourceFrame[], filter: SourceFilter): Site | undefined {
  const lastStub = frames.findLastIndex(isLaunchStub);
  const next = frames[lastStub + 1];
  const skipsWrapper = lastStub >= 0 && next !== undefined && isKernelWrapper(next, frames.slice(0, lastStub + 1));
  for (const frame of frames.slice(lastStub + (skipsWrapper ? 2 : 1))) {
    const found = siteOf(frame, filter);
    const site = found && filter.relocate ? filter.relocate(found, frames) : found;
    if (site) return site;
  }
  return undefined;
}
