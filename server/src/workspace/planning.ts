// Gives the planner of harnesses a file's analysis.
import * as l10n from "@vscode/l10n";
import { createPlanner, type Planner } from "../features/harness/planner";
import { HarnessRefusal } from "../features/harness/types";
import { isPythonFile } from "../source/embedding";
import { startEngine, type Bundle } from "./bundle";
import type { Engine } from "./engine";
import { complaintAboutKind } from "./file-kinds";
import { runToEnd } from "./slices";
import { indexWithLaunchers } from "./surroundings";
import type { Workspace } from "./workspace";

export function plannerFor(workspace: Workspace, engine: Engine, file: string): Planner {
  if (isPythonFile(file))
    throw new HarnessRefusal(l10n.t("A kernel inside a Python file cannot be run alone. Copy it into a .cu file."));
  const job = workspace.jobFor(file);
  const includeFolders = [...new Set([job.unit, ...job.launchers].flatMap(({ includePaths }) => includePaths))];
  return createPlanner(
    (edited) => {
      const analysis = engine.analyse(job, edited);
      const facts = runToEnd(analysis.summary());
      if (facts) return facts;
      const [problem] = runToEnd(analysis.result("findings")).problems;
      throw new HarnessRefusal(
        `${file}: ${problem?.message ?? l10n.t("The file has no kernel that Warpwise can read.")}`,
      );
    },
    { includeFolders, defines: workspace.projects.optionsFor(file).defines },
  );
}

/** For a file on disk, with the launches that its project has of its kernels. */
export async function openPlanner(workspace: Workspace, file: string, bundle: Bundle): Promise<Planner> {
  const complaint = complaintAboutKind(workspace.projects, file);
  if (complaint) throw new HarnessRefusal(`${file}: ${complaint}`);
  const engine = startEngine(workspace.sources, bundle);
  runToEnd(indexWithLaunchers(workspace, file));
  return plannerFor(workspace, await engine, file);
}
