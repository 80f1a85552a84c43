// What a build takes from the configuration, so that it compiles the program that a check reads.
import { macroNameOf } from "./compilation";
import type { CompileOptions } from "./compile-commands";
import { createProjects } from "./projects";

export interface ProjectSettings extends CompileOptions {
  /** Of the files that are not UTF-8, by iconv-lite's names. */
  readonly encoding?: string;
  /** What is wrong in the configuration, each with its place. A check stops on these. */
  readonly refusals: readonly string[];
}

/** Each macro comes once. */
export function projectSettingsOf(file: string): ProjectSettings {
  const projects = createProjects({});
  const { includePaths, defines, encoding } = projects.optionsFor(file);
  return {
    includePaths,
    defines: [...new Map(defines.map((define) => [macroNameOf(define), define])).values()],
    encoding,
    refusals: projects.problems
      .filter(({ isRefusal }) => isRefusal)
      .map(({ file, place, message }) => `${file}${place ? `:${place.line}:${place.column}` : ""}: ${message}`),
  };
}
