// What is particular to the run of a Python script.
import { withToolkit } from "../find/toolkit-environment";
import type { Toolkit } from "../find/types";
import { interpreterOfProgram, scriptCommandOf, type ScriptCommand } from "../python/command";
import { inspectPython, type Installation } from "../python/installation";
import { explainMissingPython, findPython, pythonIn } from "../python/interpreter";
import { readScriptSources, readSource, type ScriptSources } from "../python/sources";
import { fingerprint } from "../report/fingerprint";
import { isLibraryKernel } from "../report/kernel-labels";
import type { Program, Site, Trace } from "../report/types";
import { withFoldersFirst } from "../system/environment";
import { pathFolders } from "../system/search";
import type { Environment, System } from "../system/system";
import type { SourceFilter } from "../trace/sites";
import { sourceFilterOf } from "../trace/symbols";
import type { Job, Measured } from "./job";
import type { RunRequest } from "./options";
import { NotStarted } from "./start";

export interface Script extends ScriptCommand {
  /** What is started: the interpreter, or a tool such as torchrun. */
  readonly executable: string;
  /** Before the request's own arguments. */
  readonly leadingArgs: readonly string[];
  readonly installation?: Installation;
  /** As they were before the run. */
  readonly sources: ScriptSources;
}

/** Where the user wrote a line of a kernel's generated source. */
export type PlaceFinder = (kernel: string, line: number) => Site | undefined;

/** What load_inline, CuPy and PyCUDA write a string's text to. */
const GENERATED_SOURCE = /[\\/](?:cuda\.cu|main\.cpp|\w+\.cubin\.cu|tmp\w+[\\/]kern(?:el)?\.cu)$/;

/** `program` is the target's file. Undefined for a program that is no Python. */
export async function scriptOf(
  system: System,
  request: RunRequest,
  program: string,
  cwd: string,
): Promise<Script | undefined> {
  const { target, args = [] } = request;
  if (target.kind === "source") return undefined;
  const choice = target.choice ?? {};
  const complete = async (command: Omit<Script, "sources">, python: string | undefined): Promise<Script> => {
    const options = { cwd, env: { ...system.env, ...request.env }, signal: request.signal };
    const [installation, sources] = await Promise.all([
      python === undefined ? undefined : inspectPython(system, python, options),
      readScriptSources(system, command.path, cwd),
    ]);
    return { ...command, installation, sources };
  };
  if (target.kind === "script") {
    const python = await findPython(system, choice);
    if (!python) throw new NotStarted(explainMissingPython(choice));
    return complete({ path: program, args, executable: python, leadingArgs: [program] }, python);
  }
  const isFromPath = program !== system.path.resolve(system.cwd, target.path);
  const command = await scriptCommandOf(system, program, args, cwd, isFromPath);
  if (!command) return undefined;
  const python = (await interpreterOfProgram(system, program)) ?? choice.python;
  const beside = python ? undefined : await pythonIn(system, [system.path.dirname(program)]);
  return complete(
    { ...command, executable: program, leadingArgs: [] },
    beside ?? (await findPython(system, { python })),
  );
}

/**
 * As if its environment were active, so that it finds ninja. The toolkit's libraries are left out: they would be
 * loaded in place of those that a framework brings. `chosen` is a toolkit that the user named.
 */
export function scriptEnvironment(system: System, { executable }: Script, chosen: Toolkit | undefined): Environment {
  const folder = system.path.dirname(executable);
  const active = withFoldersFirst(system, system.env, "PATH", pathFolders(system).includes(folder) ? [] : [folder]);
  return chosen ? withToolkit(system, active, chosen) : active;
}

export function sourceFilterFor({ system, toolkit, script }: Job, placeOf?: PlaceFinder): SourceFilter {
  const filter = sourceFilterOf(system, toolkit);
  if (!script) return filter;
  const { installation, sources } = script;
  const installed = [installation?.standardLibrary, installation?.torch?.folder].flatMap((folder) => folder ?? []);
  return {
    ...filter,
    headerFolders: [...filter.headerFolders, ...installed],
    relocate: (site, frames) =>
      GENERATED_SOURCE.test(site.file) && !sources.texts.has(site.file)
        ? placeOf?.(frames.at(-1)?.function ?? "", site.line)
        : site,
  };
}

/** A framework launches the user's kernels too, so they are told from its own by the script's sources. */
export function withOwnKernels(trace: Trace, { definitionOf }: ScriptSources): Trace {
  const operations = trace.operations.map((operation) => {
    const definition = operation.kind === "kernel" && definitionOf(operation.name);
    return definition ? { ...operation, isLibrary: undefined, definition } : operation;
  });
  const isOwn = (kernel: string): boolean =>
    definitionOf(kernel) !== undefined ||
    operations.some((each) => each.kind === "kernel" && each.name === kernel && !isLibraryKernel(each));
  // Whoever never asks for a library's last result has lost nothing.
  return { ...trace, operations, unawaited: trace.unawaited.filter(({ kernel }) => isOwn(kernel)) };
}

/** Its sources are the script, and each file that the report points into. */
export async function programOfScript(system: System, script: Script, measured: Measured): Promise<Program> {
  const { path, args, executable } = script;
  const sites = [
    ...(measured.trace?.operations ?? []).flatMap((each) => [each.kind === "kernel" && each.definition, each.site]),
    ...(measured.sanitizer?.findings ?? []).flatMap(({ site, launchSite }) => [site, launchSite]),
  ];
  const sources: Program["sources"][number][] = [];
  for (const file of new Set([path, ...sites.flatMap((site) => (site ? site.file : []))])) {
    const text = script.sources.texts.get(file) ?? (await readSource(system, file));
    if (text !== undefined) sources.push({ file, fingerprint: fingerprint(text) });
  }
  return { path, interpreter: executable, args, sources };
}
