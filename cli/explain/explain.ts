// `warpwise explain`, from flags to output and exit status.
import { positionAt } from "../../server/src/source/file";
import { inspectFile } from "../../server/src/workspace/inspect";
import { absolutePath } from "../../server/src/workspace/paths";
import type { ExplainFlags } from "../commands/explain";
import { bundle } from "../package";
import { namerFor, printProblems, refuseBadConfiguration, workspaceOf, type Namer } from "../workspace";
import { explanationOf, type Explanation } from "./explanation";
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

function formatJson({ kernels, launches, isOneLine }: Explanation, nameOf: Namer): string {
  const described = kernels.map(({ name, nameLocation, block, isBlockAssumed, assumptions, skipped, accesses }) => ({
    name,
    file: nameOf(nameLocation.file.path),
    line: positionAt(nameLocation.file, nameLocation.start).line,
    block,
    blockAssumed: isBlockAssumed,
    assumptions: assumptions.map((assumed) => ({ name: assumed.name, value: assumed.value })),
    skipped,
    accesses: accesses.map((access) => {
      const { location, array, space, op, transactions, ideal } = access;
      const lanes = isOneLine ? access.picture()?.lanes : undefined;
      const file = location.file.path === nameLocation.file.path ? undefined : nameOf(location.file.path);
      return { file, ...positionAt(location.file, location.start), array, space, op, transactions, ideal, lanes };
    }),
  }));
  const grids = launches.map(({ kernel, grid, block, data, assumptions }) => ({
    kernel,
    grid,
    block,
    data,
    assumptions,
  }));
  return `${JSON.stringify({ kernels: described, launches: isOneLine ? grids : undefined }, null, 2)}\n`;
}
