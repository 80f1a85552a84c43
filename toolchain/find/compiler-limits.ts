import { findFile } from "../system/search";
import type { System } from "../system/system";
import type { CompilerIdentity, Toolkit } from "./types";
import { isAtLeast, majorOf } from "./versions";

/** Major versions for gcc and clang, _MSC_VER for MSVC; all inclusive. What is not known is left out. */
export interface CompilerLimits {
  readonly newestGcc?: number;
  readonly newestClang?: number;
  readonly oldestMsvc?: number;
  readonly newestMsvc?: number;
}

/** For a toolkit whose header cannot be read: the first release that took each gcc. */
const NEWEST_GCC: readonly (readonly [toolkit: string, gcc: number])[] = [
  ["13.0", 15],
  ["12.8", 14],
  ["12.4", 13],
  ["12.0", 12],
  ["11.4", 11],
  ["11.1", 10],
  ["11.0", 9],
];
const NEWEST_IN_TABLE = "13.2";

/** Reads the tests with which crt/host_config.h refuses a compiler. */
export function parseHostConfig(header: string): CompilerLimits {
  const number = (pattern: RegExp, offset = 0): number | undefined => {
    const digits = pattern.exec(header)?.[1];
    return digits === undefined ? undefined : Number(digits) + offset;
  };
  return {
    newestGcc: number(/^#if __GNUC__ > (\d+)/m),
    newestClang: number(/^#if \(__clang_major__ >= (\d+)\)/m, -1),
    oldestMsvc: number(/^#if _MSC_VER < (\d+) \|\|/m),
    newestMsvc:
      number(/^#if _MSC_VER < \d+ \|\| _MSC_VER >= (\d+)/m, -1) ?? number(/^#if _MSC_VER < \d+ \|\| _MSC_VER > (\d+)/m),
  };
}

export async function readCompilerLimits(system: System, toolkit: Toolkit): Promise<CompilerLimits> {
  const header = await findFile(system, toolkit.includeFolders, system.path.join("crt", "host_config.h"));
  const limits = parseHostConfig((header && (await system.files.readText(header))) ?? "");
  const isKnown = isAtLeast(NEWEST_IN_TABLE, toolkit.version);
  const tabled = isKnown ? NEWEST_GCC.find(([least]) => isAtLeast(toolkit.version, least))?.[1] : undefined;
  // Visual Studio 17.10 (1940) needs CUDA 12.4, and Visual Studio 2026 (1950) needs 13.2.
  const tabledMsvc = isAtLeast(toolkit.version, "13.2") ? undefined : isAtLeast(toolkit.version, "12.4") ? 1949 : 1939;
  return { ...limits, newestGcc: limits.newestGcc ?? tabled, newestMsvc: limits.newestMsvc ?? tabledMsvc };
}

export type CompilerFit = "supported" | "too-new" | "too-old" | "unknown";

export function compilerFit({ kind, version }: CompilerIdentity, limits: CompilerLimits): CompilerFit {
  const [major = 0, minor = 0] = version.split(".").map(Number);
  const number = kind === "msvc" ? major * 100 + minor : majorOf(version);
  const newest = { gcc: limits.newestGcc, clang: limits.newestClang, msvc: limits.newestMsvc }[kind];
  if (kind === "msvc" && number < (limits.oldestMsvc ?? 0)) return "too-old";
  if (newest === undefined) return "unknown";
  return number > newest ? "too-new" : "supported";
}

export function isUsable(compiler: CompilerIdentity, limits: CompilerLimits): boolean {
  const fit = compilerFit(compiler, limits);
  return fit === "supported" || fit === "unknown";
}
