// What a build takes from the configuration, so that it compiles the program that a check reads.
import { macroNameOf } from "./compilation";
import type { CompileOptions } from "./compile-commands";
import { runToEnd } from "./slices";
import { createWorkspace } from "./workspace";

export interface ProjectSettings extends CompileOptions {
  /** Of the files that are not UTF-8, by iconv-lite's names. */
  readonly encoding?: string;
  /** What is wrong in the configuration, each with its place. A check stops on these. */
  readonly refusals: readonly string[];
}

/** Each macro comes once. The include paths end with the folders in which headers were found with no setting. */
export function projectSettingsOf(file: string): ProjectSettings {
  const workspace = createWorkspace({});
  runToEnd(workspace.index.add(file));
  const { defines, encoding } = workspace.projects.optionsFor(file);
  return {
    includePaths: workspace.specFor(file).includePaths,
    defines: [...new Map(defines.map((define) => [macroNameOf(define), define])).values()],
    encoding,
    refusals: workspace.projects.problems
      .filter(({ isRefusal }) => isRefusal)
      .map(({ file, place, message }) => `${file}${place ? `:${place.line}:${place.column}` : ""}: ${message}`),
  };
}
