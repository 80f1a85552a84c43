// What identifies a finding while lines move: its file, its rule and the text of its line.
import { createHash } from "node:crypto";

/** A line without its comments. */
export function bareCode(line: string): string {
  return line
    .replace(/\/\*.*?\*\/|\/\/.*/g, " ")
    .replace(/\s+/g, " ")
    .trim();
}

export function identityOf(file: string, rule: string, line: string): string {
  return `${file}\n${rule}\n${bareCode(line).replaceAll(" ", "")}`;
}

/** Gives each finding of one report a hash of its own: those that are alike are numbered in turn. */
export function createFingerprinter(): (file: string, rule: string, line: string) => string {
  const counts = new Map<string, number>();
  return (file, rule, line) => {
    const identity = identityOf(file, rule, line);
    counts.set(identity, (counts.get(identity) ?? 0) + 1);
    return createHash("sha256")
      .update(`${identity}\n${counts.get(identity)}`)
      .digest("hex")
      .slice(0, 32);
  };
}
