// make would leave unoptimised objects in the user's folder, and a later run on a GPU would take them for up to date.
// So make only says what it would do, and the same sources are built with the same flags in the cache.
import * as l10n from "@vscode/l10n";
import { listTargets } from "../../build/project";
import { pickTarget } from "../../build/project-targets";
import { explainThrown, Refusal } from "../../build/refusal";
import type { BuildRequest, BuildResult, Project } from "../../build/types";
import { withToolkit } from "../../find/toolkit-environment";
import { selectToolkit } from "../../find/toolkits";
import { withVariables } from "../../system/environment";
import { findProgram, isFile } from "../../system/search";
import type { System } from "../../system/system";
import { readRecipe, type Recipe } from "./make-recipe";

async function askMake(system: System, request: BuildRequest, { folder }: Project, target: string): Promise<Recipe> {
  const [file = "make", toolkit] = await Promise.all([findProgram(system, "make"), selectToolkit(system, request)]);
  const env = withVariables(system, toolkit ? withToolkit(system, system.env, toolkit) : system.env, { LC_ALL: "C" });
  const make = async (...args: string[]): Promise<string> => {
    const result = await system.run({ file, args, cwd: folder, env, signal: request.signal });
    if (result.exitCode === 0) return result.stdout;
    throw new Refusal({
      cause: result.stderr.trim(),
      cure: l10n.t("Check that make {0} works in {1}.", target, folder),
    });
  };
  const read = async (...args: string[]): Promise<Recipe> =>
    readRecipe(
      system.path,
      folder,
      await make("--dry-run", "--always-make", "--print-directory", "--debug=basic", ...args, target),
    );
  let recipe = await read();
  // Generated sources are the same for any build, so make may write those. Their generators are no part of the program.
  for (const generated of recipe.generated) await make("-C", generated.folder, "--", generated.name);
  if (recipe.generated.length > 0) recipe = await read(...recipe.generated.map(({ name }) => `--old-file=${name}`));
  if (!(await isFile(system, recipe.sources[0] ?? "")))
    throw new Refusal({
      cause: l10n.t("The sources of {0} cannot be told from the commands of its Makefile.", target),
      cure: l10n.t("Name the source files instead of the project."),
    });
  return recipe;
}

export async function buildFromRecipe(
  system: System,
  request: BuildRequest,
  project: Project,
  buildSources: (request: BuildRequest) => Promise<BuildResult>,
): Promise<BuildResult> {
  const listed = await listTargets(system, project, request);
  if (listed.status !== "ok") return listed;
  try {
    const file = system.path.resolve(system.cwd, request.cwd ?? "", request.files[0] ?? "");
    const { name } = pickTarget(listed.targets, request.target, file);
    const { sources, inputs, flags } = await askMake(system, request, project, name);
    const own = { files: sources, flags: [...flags, ...inputs], includeFolders: [], defines: [], cwd: project.folder };
    const result = await buildSources({ ...request, ...own, project: undefined, target: undefined });
    return result.status === "built" ? { ...result, target: { name, project: project.folder } } : result;
  } catch (error) {
    const log = { commands: [], diagnostics: [], notes: [], output: "", durationMs: 0 };
    return request.signal?.aborted
      ? { ...log, status: "aborted" }
      : { ...log, status: "refused", explanation: explainThrown(error) };
  }
}
