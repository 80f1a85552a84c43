// The patterns of `exclude` and `include`.
import path from "node:path";
import picomatch from "picomatch";
import { isCppFile, isWithin, withForwardSlashes } from "./paths";

export type Matcher = (file: string) => boolean;

/** As in .gitignore, a pattern with no slash inside matches at any depth, and a folder takes its contents with it. */
export function createMatcher(base: string, patterns: readonly string[]): Matcher {
  const globs = patterns.flatMap((written) => {
    const pattern = written.replaceAll("\\", "/").replace(/\/+$/, "");
    const glob = pattern.includes("/") ? pattern.replace(/^\.?\//, "") : `**/${pattern}`;
    return pattern === "" || glob === "" ? [] : [glob, `${glob}/**`];
  });
  if (globs.length === 0) return () => false;
  const matches = picomatch(globs, { dot: true, nonegate: true, nocase: process.platform === "win32" });
  return (file) => isWithin(base, file) && matches(withForwardSlashes(path.relative(base, file)));
}

/** A whole folder gives its C and C++ files. Any other file needs a pattern that spells out its extension. */
export function createInclusion(base: string, patterns: readonly string[]): Matcher {
  const matches = createMatcher(base, patterns);
  const withExtension = patterns.filter((pattern) => /\.[^/\\*]+$/.test(pattern));
  const matchesByExtension = createMatcher(base, withExtension);
  return (file) => (isCppFile(file) ? matches(file) : matchesByExtension(file));
}
