// A project's configure presets. CMake itself reads them, with their includes, conditions and macros.
import * as l10n from "@vscode/l10n";
import { probe } from "../system/probe";
import type { Environment } from "../system/system";
import type { ProjectContext } from "./project-targets";
import { Refusal } from "./refusal";
import type { BuildProfile } from "./types";

export interface Preset {
  readonly name: string;
  readonly others: readonly string[];
  readonly variables: Readonly<Record<string, string>>;
  readonly environment: Readonly<Record<string, string>>;
  /** The presets' own files. A change in them may be one that a configured folder cannot take. */
  readonly definition: string;
}

const PRESET_FILES = ["CMakePresets.json", "CMakeUserPresets.json"];

/** By the names alone, since asking about each would cost a start of CMake. */
function likeliest(names: readonly string[], profile: BuildProfile): string | undefined {
  const [wanted, unwanted] = profile === "debug" ? [/debug/i, /rel/i] : [/rel/i, /debug/i];
  const score = (name: string): number =>
    4 * Number(/cuda|gpu/i.test(name) && !/(?:no|without)[-_]?(?:cuda|gpu)/i.test(name)) +
    2 * (Number(wanted.test(name)) - Number(unwanted.test(name))) +
    Number(/default/i.test(name));
  return names.toSorted((a, b) => score(b) - score(a))[0];
}

/** One section of what `cmake --preset NAME -N` prints. */
function valuesUnder(heading: string, output: string): Record<string, string> {
  const section = output.split(/^(?=Preset )/m).find((each) => each.startsWith(heading)) ?? "";
  const lines = [...section.matchAll(/^ {2}([^\s:=]+)(?::\w+)?="(.*)"\r?$/gm)];
  return Object.fromEntries(lines.map(([, name, value]) => [name!, value!]));
}

export async function choosePreset(
  { system, folder, settings, options, journal }: ProjectContext,
  cmake: string,
  env: Environment,
): Promise<Preset | undefined> {
  if (options.preset === false) return undefined;
  const texts = await Promise.all(PRESET_FILES.map((name) => system.files.readText(system.path.join(folder, name))));
  if (!options.preset && texts.every((text) => text === undefined)) return undefined;
  const ask = async (args: string[]): Promise<string> => {
    const { exitCode, stdout, output } = await probe(system, cmake, args, { cwd: folder, env, signal: journal.signal });
    if (exitCode === 0) return stdout;
    throw new Refusal({
      cause: l10n.t("CMake cannot read this project's presets: {0}", output.trim().slice(0, 600)),
      cure: l10n.t("Correct them or install a newer CMake. To build without them, pass --no-preset."),
    });
  };

  const names = [...(await ask(["--list-presets"])).matchAll(/^ {2}"(.+?)"(?= +-|\s*$)/gm)].map(([, name]) => name!);
  if (options.preset && !names.includes(options.preset))
    throw new Refusal({
      cause: l10n.t("This project has no preset called {0}.", options.preset),
      cure: l10n.t("Choose one of these: {0}.", names.join(", ")),
    });
  const name = options.preset || likeliest(names, settings.profile);
  if (!name) return undefined;
  const shown = await ask([`--preset=${name}`, "-N"]);
  return {
    name,
    others: options.preset ? [] : names.filter((each) => each !== name),
    variables: valuesUnder("Preset CMake variables", shown),
    environment: valuesUnder("Preset environment variables", shown),
    definition: texts.join(),
  };
}

export function explainPreset({ name, others }: Preset): string {
  return others.length === 0
    ? l10n.t("Configured with the preset {0}.", name)
    : l10n.t("Configured with the preset {0}. Choose another with --preset: {1}.", name, others.join(", "));
}
