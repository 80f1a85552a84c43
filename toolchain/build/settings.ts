// Sorts the user's options into what Warpwise has to understand and what it passes on.
import * as l10n from "@vscode/l10n";
import { projectSettingsOf } from "../../server/src/api";
import type { System } from "../system/system";
import { LINK_INPUT, SOURCE_FILE } from "./file-kinds";
import { Refusal } from "./refusal";
import type { BuildOptions, BuildProfile } from "./types";

export interface Settings {
  readonly cwd: string;
  readonly profile: BuildProfile;
  readonly includeFolders: readonly string[];
  readonly libraryFolders: readonly string[];
  readonly defines: readonly string[];
  /** Sources, objects and libraries that were named among the flags. */
  readonly inputs: readonly string[];
  readonly flags: readonly string[];
  /** Of files that are not UTF-8. */
  readonly encoding?: string;
  readonly python?: string;
  readonly cmakeVariables?: BuildOptions["cmakeVariables"];
}

const LISTS = [
  ["includeFolders", /^(?:-I|--include-path(?:=|$))(.*)$/s],
  ["libraryFolders", /^(?:-L|--library-path(?:=|$))(.*)$/s],
  ["defines", /^(?:-D|--define-macro(?:=|$))(.*)$/s],
] as const;
const TAKES_A_VALUE = /^(?:-X\w+|--[\w-]+-options|-include|--pre-include|-l|--library)$/;
const CHANGES_THE_OUTPUT =
  /^(?:-o|--output-file|-c|--compile|-dc|-E|-M|-ptx|--ptx|-cubin|--cubin|-fatbin|-lib|-run|--run)(?:=|$)/;

export function readSettings(system: System, options: BuildOptions): Settings {
  const cwd = system.path.resolve(system.cwd, options.cwd ?? "");
  const lists = {
    includeFolders: [...(options.includeFolders ?? [])],
    libraryFolders: [] as string[],
    defines: [...(options.defines ?? [])],
  };
  const inputs: string[] = [];
  const flags: string[] = [];
  const given = [...(options.flags ?? [])];
  for (let flag = given.shift(); flag !== undefined; flag = given.shift()) {
    const list = LISTS.find(([, pattern]) => pattern.test(flag));
    if (list) lists[list[0]].push(list[1].exec(flag)![1] || (given.shift() ?? ""));
    else if (TAKES_A_VALUE.test(flag)) flags.push(flag, ...given.splice(0, 1));
    else if (CHANGES_THE_OUTPUT.test(flag))
      throw new Refusal({
        cause: l10n.t("The flag {0} changes what nvcc writes, but Warpwise needs an executable.", flag),
        cure: l10n.t("Remove it. On the command line, warpwise build -o keeps the executable."),
      });
    else if (!flag.startsWith("-") && (LINK_INPUT.test(flag) || SOURCE_FILE.test(flag))) inputs.push(flag);
    else if (flag) flags.push(flag);
  }
  const absolute = (paths: readonly string[]): string[] =>
    paths.filter(Boolean).map((path) => system.path.resolve(cwd, path));
  return {
    cwd,
    profile: options.profile ?? "release",
    includeFolders: absolute(lists.includeFolders),
    libraryFolders: absolute(lists.libraryFolders),
    defines: lists.defines.filter(Boolean),
    inputs: absolute(inputs),
    flags,
    python: options.python,
    cmakeVariables: options.cmakeVariables,
  };
}

/** With what warpwise.json and the compile database say of `file`, so that a build sees the program that a check does. */
export function withProjectSettings(settings: Settings, file: string): Settings {
  const { includePaths, defines, encoding, refusals } = projectSettingsOf(file);
  if (refusals.length > 0)
    throw new Refusal({
      cause: refusals.join("\n"),
      cure: l10n.t("Correct it: the build takes its settings from there."),
    });
  const nameOf = (define: string): string => define.split(/[=(]/)[0]!;
  const given = new Set(settings.defines.map(nameOf));
  return {
    ...settings,
    includeFolders: [...settings.includeFolders, ...includePaths],
    defines: [...defines.filter((define) => !given.has(nameOf(define))), ...settings.defines],
    encoding,
  };
}

const SPELLINGS = {
  architecture: /^(?:-arch|--gpu-architecture|-gencode|--generate-code|-code|--gpu-code)(?:=|$)/,
  optimisation: /^(?:-O\d?|--optimize(?:=.*)?)$/,
  deviceDebug: /^(?:-G|--device-debug)$/,
  hostCompiler: /^(?:-ccbin|--compiler-bindir)(?:=|$)/,
  standard: /^--?std(?:=|$)/,
  relocatable: /^(?:-rdc|--relocatable-device-code)(?:=|$)/,
  charset: /utf-8|charset/,
};

/** Whether the user's flags already settle this. */
export function userSets(settings: Settings, what: keyof typeof SPELLINGS): boolean {
  const own =
    what === "charset"
      ? settings.flags
      : settings.flags.filter((_, index) => !TAKES_A_VALUE.test(settings.flags[index - 1] ?? ""));
  return own.some((flag) => SPELLINGS[what].test(flag));
}
