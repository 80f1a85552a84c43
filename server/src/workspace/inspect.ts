// Analyses one file on disk, for a command that looks closely at it.
import type { ProgramSummary } from "../analysis/summary";
import type { TranslationUnit } from "../syntax/unit";
import { startEngine, type Bundle } from "./bundle";
import { complaintAboutKind } from "./file-kinds";
import type { Problem } from "./results";
import { runToEnd } from "./slices";
import { indexSurroundings, kernelsAwaitingLaunch } from "./surroundings";
import { expectLittleParsing } from "./v8-tuning";
import type { Workspace } from "./workspace";

export interface Inspection {
  /** Absent where the file was refused. */
  readonly program?: { readonly unit: TranslationUnit; readonly summary: ProgramSummary };
  readonly problems: readonly Problem[];
}

export async function inspectFile(workspace: Workspace, file: string, bundle: Bundle): Promise<Inspection> {
  const message = complaintAboutKind(workspace.projects, file);
  if (message) return { problems: [{ file, message, isRefusal: true }] };
  expectLittleParsing();
  const engine = startEngine(workspace.sources, bundle);
  runToEnd(workspace.index.add(file));
  const awaiting = kernelsAwaitingLaunch(workspace, [file]);
  if (awaiting.size > 0) runToEnd(indexSurroundings(workspace, awaiting));
  const analysis = (await engine).analyse(workspace.jobFor(file));
  const { unit } = analysis;
  const summary = runToEnd(analysis.summary());
  return { program: unit && summary && { unit, summary }, problems: runToEnd(analysis.result("findings")).problems };
}
