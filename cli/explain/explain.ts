// `warpwise explain`, from flags to output and exit status.
import { explanationOf } from "../../server/src/features/explanation";
import { inspectFile } from "../../server/src/workspace/inspect";
import { absolutePath } from "../../server/src/workspace/paths";
import type { ExplainFlags } from "../commands/explain";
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
  const { program, problems } = await inspectFile(workspace, file, bundle);
  printProblems([...workspace.projects.problems, ...problems], nameOf);
  if (!program) return 2;
  const explanation = explanationOf(program.summary, file, flags.line, options);
  process.stdout.write(flags.format === "json" ? formatJson(explanation, nameOf) : formatText(explanation, nameOf));
  return problems.some(({ isRefusal }) => isRefusal) ? 2 : 0;
}
