// `warpwise explain`, from flags to output and exit status.
import { absolutePath, explanationOf, inspectFile } from "../../server/src/api";
import type { ExplainFlags } from "./flags";
import { bundle } from "../package";
import { namerFor, printProblems, refuseBadConfiguration, workspaceOf } from "../workspace";
import { formatJson } from "./json";
import { inspectionOptionsOf } from "./options";
import { formatText } from "./text";

export async function explain(given: string, flags: ExplainFlags): Promise<number> {
  const options = inspectionOptionsOf(flags);
  const file = absolutePath(given);
  const nameOf = namerFor([given]);
  const workspace = workspaceOf(flags);
  refuseBadConfiguration(workspace, [file], nameOf);
  const { programs, problems } = await inspectFile(workspace, file, bundle);
  printProblems([...workspace.projects.problems, ...problems], nameOf);
  if (!programs) return 2;
  const explanation = explanationOf(
    programs.map(({ summary }) => summary),
    file,
    flags.line,
    options,
  );
  process.stdout.write(flags.format === "json" ? formatJson(explanation, nameOf) : formatText(explanation, nameOf));
  return problems.some(({ isRefusal }) => isRefusal) ? 2 : 0;
}
