// Analyses one file on disk, for a command that looks closely at it.
import type { ProgramSummary } from "../analysis/summary";
import type { TranslationUnit } from "../syntax/unit";
import { startEngine, type Bundle } from "./bundle";
import { complaintAboutKind } from "./file-kinds";
import type { Problem } from "./results";
import { runToEnd } from "./slices";
import { indexWithLaunchers } from "./surroundings";
import { expectLittleParsing } from "./v8-tuning";
import { NO_VERDICT, noticesOf } from "./verdict";
import type { Workspace } from "./workspace";

export interface InspectedProgram {
  readonly unit: TranslationUnit;
  readonly summary: ProgramSummary;
}

export interface Inspection {
  /** Absent where the file was refused, or is Python. */
  readonly program?: InspectedProgram;
  /** The program, or each CUDA source of a Python file. Absent where the file was refused. */
  readonly programs?: readonly InspectedProgram[];
  readonly problems: readonly Problem[];
}

export async function inspectFile(workspace: Workspace, file: string, bundle: Bundle): Promise<Inspection> {
  const message = complaintAboutKind(workspace.projects, file);
  if (message) return { problems: [{ file, message, isRefusal: true }] };
  expectLittleParsing();
  const engine = startEngine(workspace.sources, bundle);
  runToEnd(indexWithLaunchers(workspace, file));
  await (await engine).prepare(file);
  const analysis = (await engine).analyse(workspace.jobFor(file));
  const programs = (analysis.parts ?? [analysis]).flatMap((part) => {
    const summary = runToEnd(part.summary());
    return part.unit && summary ? { unit: part.unit, summary } : [];
  });
  const { wasRead, problems, kernels } = runToEnd(analysis.result("findings"));
  const unresolved = noticesOf({ ...NO_VERDICT, kernels: kernels.filter(({ skipped }) => skipped === "unresolved") });
  const program = analysis.parts ? undefined : programs[0];
  return { program, programs: wasRead ? programs : undefined, problems: [...problems, ...unresolved] };
}
