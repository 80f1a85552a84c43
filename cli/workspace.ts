// The workspace that a command line describes, and the names by which its files are shown.
import path from "node:path";
import {
  absolutePath,
  complaintAboutDefine,
  createWorkspace,
  isWithin,
  readRuleLevel,
  type Place,
  type Problem,
  type RuleLevel,
  type Workspace,
} from "../server/src/api";
import type { SourceFlags } from "./source-options";
import { printable } from "./terminal";

export type Namer = (file: string) => string;

export function workspaceOf(flags: SourceFlags): Workspace {
  const complaint = flags.define?.map(complaintAboutDefine).find((message) => message !== undefined);
  if (complaint) throw new Error(complaint);
  const configuration = {
    includePaths: flags.includePath,
    defines: flags.define,
    compileCommands: flags.compileCommands,
    rules: Object.fromEntries(flags.rule?.map(parseRuleLevel) ?? []),
    platform: flags.platform,
    include: flags.include,
    exclude: flags.exclude,
  };
  return createWorkspace({
    otherwise: { base: absolutePath("."), configuration },
    configurationFile: flags.config && absolutePath(flags.config),
  });
}

function parseRuleLevel(text: string): [string, RuleLevel] {
  const [rule = "", written] = text.split("=");
  const read = readRuleLevel(rule, written);
  if (read.kind !== "read") throw new Error(read.message);
  return [rule, read.level];
}

/** Names a file as it was given, or as found under a given folder; any other in the style of those. */
export function namerFor(given: readonly string[]): Namer {
  const byPath = new Map(given.map((written) => [absolutePath(written), written]));
  const isAbsolute = given.every((written) => path.isAbsolute(written));
  return (file) => {
    const written = byPath.get(file);
    if (written !== undefined) return written;
    for (const [folder, name] of byPath)
      if (isWithin(folder, file)) return path.join(name, path.relative(folder, file));
    return isAbsolute ? file : path.relative(".", file);
  };
}

export function describeProblem({ file, place, message }: Problem, nameOf: Namer): string {
  return printable(`${place ? describePlace({ ...place, file }, nameOf) : nameOf(file)}: ${message}`);
}

/** As a compiler writes it, and in a notebook with the cell. Programs read this, so it stays English. */
export function describePlace({ file, cell, line, column }: Place, nameOf: Namer): string {
  return `${nameOf(file)}:${cell ? `cell ${cell}:` : ""}${line}:${column}`;
}

/** A wrong configuration would make every result doubtful, so it ends the command. */
export function refuseBadConfiguration({ projects }: Workspace, files: readonly string[], nameOf: Namer): void {
  for (const file of files) projects.optionsFor(file);
  const refusals = projects.problems.filter(({ isRefusal }) => isRefusal);
  if (refusals.length > 0) throw new Error(refusals.map((each) => describeProblem(each, nameOf)).join("\nwarpwise: "));
}

export function printProblems(problems: readonly Problem[], nameOf: Namer): void {
  for (const problem of problems) process.stderr.write(`warpwise: ${describeProblem(problem, nameOf)}\n`);
}
