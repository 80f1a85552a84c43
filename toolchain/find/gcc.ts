// Finds the host compiler on Linux: g++, or clang++ where there is no g++ that suits.
import { variable } from "../system/environment";
import { excerpt, probe } from "../system/probe";
import { entriesMatching, findProgram, findPrograms, isFolder, pathFolders } from "../system/search";
import type { System } from "../system/system";
import { isUsable, type CompilerLimits } from "./compiler-limits";
import type { CompilerSearch } from "./host-compiler";
import type { CompilerIdentity, Toolkit } from "./types";

export function parseCompilerVersion(banner: string): Omit<CompilerIdentity, "path"> | undefined {
  const clang = /clang version (\d+\.\d+\.\d+)/.exec(banner)?.[1];
  if (clang) return { kind: "clang", version: clang };
  // The brackets hold the packager's own version. A Chinese locale may print them full-width.
  const gcc = /^\S*(?:g\+\+|c\+\+|cc)\S* ?[(（].*?[)）] ?(\d+\.\d+\.\d+)/m.exec(banner.slice(0, 2000))?.[1];
  return gcc ? { kind: "gcc", version: gcc } : undefined;
}

type Answer = { readonly identity?: CompilerIdentity; readonly detail: string; readonly hung: boolean };

async function identify(system: System, path: string): Promise<Answer> {
  const answer = await probe(system, path, ["--version"]);
  const version = answer.exitCode === 0 ? parseCompilerVersion(answer.stdout) : undefined;
  return {
    identity: version && { ...version, path },
    detail: `${path}\n${excerpt(answer.output)}`.trim(),
    hung: answer.outcome === "timed-out",
  };
}

async function locate(system: System, name: string): Promise<string | undefined> {
  if (!name.includes("/")) return findProgram(system, name);
  const path = system.path.resolve(system.cwd, name);
  if (await isFolder(system, path)) return findProgram(system, "g++", [path]);
  return findProgram(system, system.path.basename(path), [system.path.dirname(path)]);
}

/** The compiler that the environment tells nvcc to use. Activating a conda environment sets this. */
function namedByEnvironment(system: System): string | undefined {
  const flags = `${variable(system, "NVCC_PREPEND_FLAGS") ?? ""} ${variable(system, "NVCC_APPEND_FLAGS") ?? ""}`;
  return /(?:-ccbin|--compiler-bindir)[= ](\S+)/.exec(flags)?.[1] ?? variable(system, "NVCC_CCBIN");
}

async function candidates(system: System, toolkit: Toolkit | undefined): Promise<string[]> {
  const folders = [...new Set([...pathFolders(system), "/usr/bin"])];
  const own = toolkit && toolkit.root !== "/usr" ? [system.path.join(toolkit.root, "bin")] : [];
  const matching = async (where: readonly string[], pattern: RegExp): Promise<string[]> =>
    (await Promise.all(where.map((folder) => entriesMatching(system, folder, pattern)))).flat();
  const named = [namedByEnvironment(system), variable(system, "CUDAHOSTCXX")];
  const toolsets = await entriesMatching(system, "/opt/rh", /^(gcc-toolset|devtoolset)-\d+$/);
  const lists = await Promise.all([
    Promise.all(named.map(async (name) => (name && (await locate(system, name))) || [])).then((paths) => paths.flat()),
    // conda and Debian put a compiler that suits beside nvcc.
    matching(own, /^(\w+-conda-linux-gnu-)?g\+\+$/),
    findPrograms(system, "g++", folders),
    matching(folders, /^g\+\+-\d+$/),
    findPrograms(
      system,
      "g++",
      toolsets.map((folder) => `${folder}/root/usr/bin`),
    ),
    matching(folders, /^clang\+\+(-\d+)?$/),
  ]);
  return [...new Set(lists.flat())];
}

/** nvcc runs gcc, not g++, and looks in its own folder first. */
async function terminalDefault(system: System, toolkit: Toolkit | undefined): Promise<CompilerIdentity | undefined> {
  const named = namedByEnvironment(system);
  const folders = [...(toolkit ? [system.path.join(toolkit.root, "bin")] : []), ...pathFolders(system)];
  const path = await (named ? locate(system, named) : findProgram(system, "gcc", folders));
  return path === undefined ? undefined : (await identify(system, path)).identity;
}

export async function findGcc(
  system: System,
  toolkit: Toolkit | undefined,
  limits: CompilerLimits,
  chosen: string | undefined,
): Promise<CompilerSearch> {
  const chosenPath = chosen ? await locate(system, chosen) : undefined;
  if (chosen && !chosenPath) return { kind: "missing", problem: "chosen-absent", detail: chosen, limits };
  const paths = chosenPath ? [chosenPath] : await candidates(system, toolkit);
  const [answers, byDefault] = await Promise.all([
    Promise.all(paths.map((path) => identify(system, path))),
    chosen ? undefined : terminalDefault(system, toolkit),
  ]);
  const working = answers.flatMap(({ identity }) => identity ?? []);
  const best = working.find((compiler) => isUsable(compiler, limits)) ?? working[0];
  if (!best)
    return { kind: "missing", problem: paths.length > 0 ? "unreadable" : "absent", detail: answers[0]?.detail, limits };

  const firstUnfit = [byDefault, working[0]].find((compiler) => compiler && !isUsable(compiler, limits));
  return {
    kind: "found",
    someHung: answers.some(({ hung }) => hung),
    limits,
    compiler: { ...best, env: system.env, nvccFlags: ["-ccbin", best.path], outputEncoding: "utf8" },
    unfitDefault: firstUnfit,
  };
}
