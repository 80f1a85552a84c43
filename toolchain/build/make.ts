// Builds with a project's Makefile, and reads its targets from make's own database.
import * as l10n from "@vscode/l10n";
import { installBuildTool } from "../find/cures";
import { variable, withVariables } from "../system/environment";
import { findProgram, isFile } from "../system/search";
import { digest } from "../system/stored";
import type { ProcessResult, System } from "../system/system";
import { stampOf } from "./inputs";
import { conformanceFlags } from "./commands";
import { diagnose } from "./diagnostics";
import { SOURCE_FILE } from "./file-kinds";
import type { Outcome } from "./outcome";
import { projectEnvironment, refuseShellCharacters, type OpenProject, type ProjectContext } from "./project-targets";
import { Refusal } from "./refusal";
import type { Unit } from "./sources";
import type { ProjectTarget } from "./types";

interface MakeRule {
  readonly prerequisites: readonly string[];
  readonly recipe: string;
  readonly isPhony: boolean;
}

const EXECUTABLE_NAME = /^(?![.-])(?:.*\/)?[^./%]+(?:\.(?:exe|out|bin|x))?$|^\.\/[^./%]+$/;
const READING_TIMEOUT_MS = 30_000;

/** Reads what `make --print-data-base` says in the C locale. */
export function parseMakeDatabase(database: string): Map<string, MakeRule> {
  const rules = new Map<string, MakeRule>();
  const files = database
    .replaceAll("\r", "")
    .split(/^# Files$/m)
    .at(-1)!
    .split(/^# files hash-table stats/m)[0]!;
  for (const paragraph of files.split("\n\n")) {
    const [, name, prerequisites = ""] = /^([^#\s:=][^:=\n]*)::?(?!=)([^=\n]*)$/m.exec(paragraph) ?? [];
    if (!name || paragraph.includes("# Not a target:")) continue;
    const recipe = paragraph.match(/^\t.*/gm)?.join("\n") ?? "";
    rules.set(name, {
      prerequisites: prerequisites.split(/[\s|]+/).filter(Boolean),
      recipe,
      isPhony: paragraph.includes("Phony target"),
    });
  }
  return rules;
}

function sourcesOf(rules: ReadonlyMap<string, MakeRule>, name: string): string[] {
  const names = new Set([name]);
  for (const each of names) {
    const rule = rules.get(each);
    for (const word of [
      ...(rule?.prerequisites ?? []),
      ...(rule?.recipe.split(/\s+/).filter((word) => SOURCE_FILE.test(word)) ?? []),
    ])
      names.add(word);
    // Pattern rules are not applied in the database.
    if (/\.(o|obj)$/.test(each)) for (const extension of [".cu", ".cpp"]) names.add(each.replace(/\.\w+$/, extension));
  }
  return [...names].filter((each) => SOURCE_FILE.test(each) && !each.includes("$"));
}

async function targetsOf(system: System, folder: string, database: string): Promise<ProjectTarget[]> {
  const rules = parseMakeDatabase(database);
  const links = ([name, rule]: [string, MakeRule]): boolean =>
    EXECUTABLE_NAME.test(name) && /(?:^|\s)-o\s*\S|\$[({](?:NVCC|LINK)|nvcc /.test(rule.recipe);
  const names = [...rules]
    .filter(links)
    .map(([name]) => name)
    .sort();
  const goal = /^\.DEFAULT_GOAL :?= (\S+)/m.exec(database)?.[1];
  // Executables that come from a pattern rule show only as what the default goal asks for.
  const asked =
    (goal &&
      rules.get(goal)?.prerequisites.filter((name) => EXECUTABLE_NAME.test(name) && !rules.get(name)?.isPhony)) ||
    [];
  const all = [...new Set([...names, ...asked])];
  const flags = database.replace(/^#.*\n/gm, "");
  const includeFolders = [...new Set(flags.match(/(?<=[\s=]-I ?)[^\s$"']+(?=\s)/g))].map((each) =>
    system.path.resolve(folder, each),
  );
  return Promise.all(
    (all.length > 0 || !goal ? all : [goal]).map(async (name) => {
      const paths = [...sourcesOf(rules, name), `${name}.cu`].map((source) => system.path.resolve(folder, source));
      const sources = (
        await Promise.all([...new Set(paths)].map(async (path) => ((await isFile(system, path)) ? [path] : [])))
      ).flat();
      const rule = rules.get(name);
      const makesItself =
        !rule?.isPhony && (!rule?.recipe || rule.recipe.includes("$@") || rule.recipe.includes(`-o ${name}`));
      return {
        name,
        sources,
        includeFolders,
        flags,
        executable: makesItself ? system.path.resolve(folder, name) : undefined,
      };
    }),
  );
}

/** The units with a file that is newer than the executable. */
async function editedSince(system: System, executable: string, units: readonly Unit[]): Promise<Unit[]> {
  const dateOf = async (path: string): Promise<number> => (await system.files.stat(path))?.modifiedMs ?? Infinity;
  const builtAt = await dateOf(executable);
  const dates = await Promise.all(units.map(({ files }) => Promise.all(files.map(({ path }) => dateOf(path)))));
  return units.filter((_, index) => dates[index]!.some((date) => date > builtAt));
}

export async function openMake({ system, folder, target, journal }: ProjectContext): Promise<OpenProject> {
  const make = await findProgram(system, "make");
  if (!make)
    throw new Refusal({
      cause: l10n.t("This project needs make, which was not found."),
      cure: l10n.t("Install it."),
      command: installBuildTool(target.host, "make"),
    });
  const { compiler } = target;
  const prepended = [
    ...conformanceFlags(target).map((flag) => `-Xcompiler=${flag}`),
    variable(system, "NVCC_PREPEND_FLAGS"),
  ];
  // nvcc takes these as its defaults, so the Makefile's own flags still win.
  const defaults =
    compiler.kind === "msvc"
      ? { NVCC_PREPEND_FLAGS: prepended.join(" ").trim() || undefined }
      : { NVCC_CCBIN: compiler.path };
  const env = withVariables(system, projectEnvironment(system, target), defaults);
  const ask = (args: string[]): Promise<ProcessResult> =>
    system.run({
      file: make,
      args,
      cwd: folder,
      env: withVariables(system, env, { LC_ALL: "C" }),
      timeoutMs: READING_TIMEOUT_MS,
      signal: journal.signal,
    });
  const outcomeOf = (output: string, failed: boolean): Outcome => ({
    commands: journal.commands,
    output,
    diagnostics: diagnose(output, failed, { system, toolchain: target, cwd: folder }),
    notes: [],
  });

  // Asked about a goal that has no rule, make reads everything and builds nothing.
  const database = await ask(["--print-data-base", "--question", "--no-builtin-rules", ".DEFAULT"]);
  if (database.outcome !== "exited" || /^\S.*:\d+: \*\*\* /m.test(database.stderr))
    return { failure: outcomeOf(database.stderr, true) };

  /** What the last command of a target such as "all" writes. */
  const outputOf = async (name: string): Promise<string> => {
    const { stdout } = await ask(["--dry-run", "--always-make", name]);
    const written = [...stdout.matchAll(/(?:^|\s)-o\s*["']?([^\s"';]+)/g)]
      .map((match) => match[1]!)
      .findLast((file) => !/\.(o|obj|a|so|ptx|cubin)$/.test(file));
    return system.path.resolve(folder, written ?? (system.platform === "windows" ? "a.exe" : "a.out"));
  };

  return {
    targets: await targetsOf(system, folder, database.stdout),
    async build({ name, sources, executable: known }, rebuild, units) {
      refuseShellCharacters(sources);
      const path = known ?? (await outputOf(name));
      const executable = system.platform === "windows" && !/\.\w+$/.test(path) ? `${path}.exe` : path;
      const release = await system.files.lock(
        system.path.join(system.cacheFolder, "make", `${digest(folder)}.lock`),
        journal.signal,
      );
      const before = await stampOf(system, executable);
      const run = (options: readonly string[]): ReturnType<typeof journal.run> =>
        journal.run({
          file: make,
          args: ["-C", folder, ...options, name],
          cwd: folder,
          env,
          encoding: compiler.outputEncoding,
        });
      // Many a Makefile names no headers, and some not even their sources.
      const bringUpToDate = async (): ReturnType<typeof journal.run> => {
        const edited = (await editedSince(system, executable, units)).map(({ source }) =>
          system.path.relative(folder, source.path),
        );
        const first = await run(edited.map((source) => `--assume-new=${source.replaceAll(system.path.sep, "/")}`));
        const wasLeft = first.succeeded && edited.length > 0 && before === (await stampOf(system, executable));
        return wasLeft ? run(["--always-make"]) : first;
      };
      const result = await (rebuild ? run(["--always-make"]) : bringUpToDate()).finally(release);
      const outcome = outcomeOf(result.output, !result.succeeded);
      if (!result.succeeded || !(await isFile(system, executable))) return outcome;
      return {
        ...outcome,
        product: { executable, sources, cached: before === (await stampOf(system, executable)), libraryFolders: [] },
      };
    },
  };
}
