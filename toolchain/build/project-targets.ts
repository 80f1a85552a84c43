import * as l10n from "@vscode/l10n";
import { foldersThatNvccMisses, withToolkit } from "../find/toolkit-environment";
import { variable, withVariables } from "../system/environment";
import type { Environment, System } from "../system/system";
import type { Journal } from "./journal";
import type { Outcome } from "./outcome";
import { Refusal } from "./refusal";
import type { Settings } from "./settings";
import type { Unit } from "./sources";
import type { Target } from "./target";
import type { BuildOptions, ProjectTarget } from "./types";

export interface ProjectContext {
  readonly system: System;
  readonly folder: string;
  readonly options: BuildOptions;
  readonly settings: Settings;
  readonly target: Target;
  readonly journal: Journal;
}

/** CMake or Make, with the project read and ready to build; or why it could not be read. */
export type OpenProject =
  | {
      readonly targets: readonly ProjectTarget[];
      build(target: ProjectTarget, rebuild: boolean, units: readonly Unit[]): Promise<Outcome>;
    }
  | { readonly failure: Outcome };

/** A project starts nvcc itself, so the toolkit reaches it through the environment. */
export function projectEnvironment(system: System, { compiler, toolkit }: Target): Environment {
  const env = withToolkit(system, compiler.env, toolkit);
  const missed = foldersThatNvccMisses(system, toolkit).map((folder) => `"-L${folder}"`);
  // nvcc.profile adds its own folders to this variable.
  const LIBRARIES = [variable(system, "LIBRARIES", env), ...missed].join(" ").trim();
  return missed.length > 0 ? withVariables(system, env, { LIBRARIES }) : env;
}

export function pickTarget(
  targets: readonly ProjectTarget[],
  name: string | undefined,
  file: string | undefined,
): ProjectTarget {
  const holding = targets.filter((target) => file !== undefined && target.sources.includes(file));
  const choices = name ? targets.filter((target) => target.name === name) : holding.length > 0 ? holding : targets;
  if (choices.length === 1) return choices[0]!;
  if (targets.length === 0)
    throw new Refusal({
      cause: l10n.t("This project has no target that makes an executable."),
      cure: l10n.t("Add one, or build the file by itself."),
    });
  const names = (name ? targets : choices).map((target) => target.name);
  throw new Refusal({
    cause: name ? l10n.t("This project has no target called {0}.", name) : l10n.t("This project has several targets."),
    cure: l10n.t(
      "Choose one of these with --target: {0}.",
      [...names.slice(0, 30), ...(names.length > 30 ? ["…"] : [])].join(", "),
    ),
  });
}

/** A project hands its own names to nvcc, whose shell would run what these characters enclose. */
export function refuseShellCharacters(paths: readonly string[]): void {
  const unsafe = paths.find((path) => /[$`"\n]/.test(path));
  if (unsafe)
    throw new Refusal({
      cause: l10n.t(
        "The project's build would pass {0} to nvcc, whose shell acts on $, backticks and quotes in a name.",
        unsafe,
      ),
      cure: l10n.t("Rename it, or build the file by itself, which is safe with any name."),
    });
}
