// Runs nvcc over a plan, and tries again when a failure names the flag that would cure it.
import type { System } from "../system/system";
import { nvccEnvironment, type Steps } from "./commands";
import { diagnose } from "./diagnostics";
import type { Journal } from "./journal";
import { findNeeds, learnFromFailure, type Needs } from "./needs";
import { workingFolder, type Plan } from "./plan";
import type { Settings } from "./settings";
import { createSourceReader, filesOf, type ReaderOptions, type SourceReader } from "./sources";
import { systemHeaderFolders, type Target } from "./target";
import type { BuildDiagnostic } from "./types";

export interface Compilation {
  readonly succeeded: boolean;
  readonly needs: Needs;
  /** Of the last attempt. */
  readonly output: string;
  readonly diagnostics: readonly BuildDiagnostic[];
  readonly dependencyFiles: readonly string[];
}

const COMPILERS_AT_ONCE = 4;

export function readerFor(
  system: System,
  settings: Settings,
  target: Target,
  texts?: ReaderOptions["texts"],
): SourceReader {
  const { includeFolders, encoding } = settings;
  return createSourceReader(system, {
    includeFolders,
    systemFolders: systemHeaderFolders(system, target),
    encoding,
    texts,
  });
}

async function runSteps(
  plan: Plan,
  needs: Needs,
  { steps }: Steps,
  journal: Journal,
): Promise<{ succeeded: boolean; output: string }> {
  const { toolkit, compiler } = plan.target;
  const request = {
    file: toolkit.nvcc,
    cwd: workingFolder(plan),
    env: nvccEnvironment(plan, needs),
    encoding: compiler.outputEncoding,
  };
  let output = "";
  let succeeded = true;
  for (const step of steps) {
    const waiting = [...step];
    const work = async (): Promise<void> => {
      for (let args; (args = waiting.shift());) {
        const result = await journal.run({ ...request, args });
        output += result.output;
        succeeded &&= result.succeeded;
      }
    };
    await Promise.all(Array.from({ length: COMPILERS_AT_ONCE }, work));
    if (!succeeded) break;
  }
  return { succeeded, output };
}

export async function compile(
  plan: Plan,
  journal: Journal,
  stepsFor: (needs: Needs) => Promise<Steps>,
): Promise<Compilation> {
  const { system, settings, target, units, staging } = plan;
  let needs = await findNeeds(system, units, settings, target);
  for (;;) {
    const steps = await stepsFor(needs);
    const { succeeded, output } = await runSteps(plan, needs, steps, journal);
    const more = succeeded || journal.signal?.aborted ? undefined : learnFromFailure(needs, output, settings, target);
    if (more) {
      needs = more;
      continue;
    }
    const files = filesOf(units);
    const diagnostics = diagnose(output, !succeeded, {
      system,
      toolchain: target,
      cwd: workingFolder(plan),
      files,
      aliases: staging.aliases,
    });
    return { succeeded, needs, output, diagnostics, dependencyFiles: steps.dependencyFiles };
  }
}
