import path from "node:path";
import picomatch from "picomatch";
import { isWithin, withForwardSlashes } from "./paths";

/** As in .gitignore, a pattern with no slash inside matches at any depth, and a folder takes its contents with it. */
export function createExclusion(base: string, patterns: readonly string[]): (file: string) => boolean {
  const globs = patterns.flatMap((written) => {
    const pattern = written.replaceAll("\\", "/").replace(/\/+$/, "");
    const glob = pattern.includes("/") ? pattern.replace(/^\.?\//, "") : `**/${pattern}`;
    return pattern === "" || glob === "" ? [] : [glob, `${glob}/**`];
  });
  if (globs.length === 0) return () => false;
  const matches = picomatch(globs, { dot: true, nonegate: true, nocase: process.platform === "win32" });
  return (file) => isWithin(base, file) && matches(withForwardSlashes(path.relative(base, file)));
}
