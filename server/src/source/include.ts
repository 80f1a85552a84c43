import path from "node:path";
import type { Token } from "./token";

export interface Include {
  readonly name: string;
  readonly isAngled: boolean;
}

/** Reads what follows `#include` or stands inside `__has_include( )`. */
export function readInclude(tokens: readonly Token[]): Include | undefined {
  const [first] = tokens;
  if (first?.kind === "string") return { name: first.text.replace(/^"|"$/g, ""), isAngled: false };
  const close = tokens.findIndex((token) => token.text === ">");
  if (first?.text !== "<" || close < 0) return undefined;
  const parts = tokens.slice(1, close).map((token) => (token.hasSpaceBefore ? " " : "") + token.text);
  return { name: parts.join("").trim(), isAngled: true };
}

/** The paths where a header may be, in the order a compiler tries them. */
export function includeCandidates(include: Include, includerPath: string, includePaths: readonly string[]): string[] {
  // Code written on Windows separates folders with backslashes.
  const name = include.name.replace(/\\+/g, "/");
  if (name === "" || name.includes("\0")) return [];
  if (path.isAbsolute(name)) return [path.normalize(name)];
  const folders = include.isAngled ? includePaths : [path.dirname(includerPath), ...includePaths];
  return folders.map((folder) => path.join(folder, name));
}
