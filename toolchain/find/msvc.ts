// Finds MSVC and loads its x64 environment, so that no developer prompt is needed.
import { foldersIn, variable, withFoldersFirst, withVariables } from "../system/environment";
import { excerpt, probe, PROBE_TIMEOUT_MS } from "../system/probe";
import { entriesMatching, findProgram, isFile, isInside, pathFolders } from "../system/search";
import { digest, field, items, parseJson, readJson, textField } from "../system/stored";
import type { Environment, System } from "../system/system";
import { isUsable, type CompilerLimits } from "./compiler-limits";
import type { CompilerSearch } from "./host-compiler";
import type { CompilerIdentity } from "./types";
import { compareVersions } from "./versions";

interface Toolset extends CompilerIdentity {
  readonly installation: string;
  /** The folder's name, such as "14.38.33130". */
  readonly toolset: string;
  readonly is32Bit: boolean;
}

/** What vcvarsall.bat adds, kept apart from the environment it ran in so that it can be stored. */
interface Additions {
  readonly folders: readonly string[];
  readonly variables: Environment;
}

const STORED_VERSION = 1;
const CL_PATH = /^(.*)\\VC\\Tools\\MSVC\\(14\.[\d.]+)\\bin\\Host(\w+)\\(\w+)\\cl\.exe$/i;

/** Toolset 14.38 is compiler 19.38. cl's own banner is localised, so the path is the surer source. */
function toolsetAt(path: string | undefined): Toolset | undefined {
  const [, installation, toolset, hostArch, targetArch] = CL_PATH.exec(path ?? "") ?? [];
  if (!path || !installation || !toolset) return undefined;
  const is32Bit = [hostArch, targetArch].some((arch) => arch?.toLowerCase() === "x86");
  return { kind: "msvc", path, version: toolset.replace(/^14/, "19"), installation, toolset, is32Bit };
}

function x64Compiler(installation: string, toolset: string): string {
  return `${installation}\\VC\\Tools\\MSVC\\${toolset}\\bin\\Hostx64\\x64\\cl.exe`;
}

async function installations(system: System): Promise<string[]> {
  const installer = `${variable(system, "ProgramFiles(x86)") ?? "C:\\Program Files (x86)"}\\Microsoft Visual Studio\\Installer`;
  const vswhere = await findProgram(system, "vswhere", [...pathFolders(system), installer]);
  if (!vswhere) return [];
  // Without "-products *" the Build Tools are missed; without "-utf8" a Chinese path is garbled.
  const answer = await probe(system, vswhere, ["-products", "*", "-prerelease", "-format", "json", "-utf8"]);
  return items(parseJson(answer.stdout)).flatMap((instance) => textField(instance, "installationPath") ?? []);
}

async function toolsetsIn(system: System, roots: readonly string[]): Promise<Toolset[]> {
  const toolsets: Toolset[] = [];
  for (const root of roots)
    for (const folder of await entriesMatching(system, `${root}\\VC\\Tools\\MSVC`, /^14\./)) {
      const toolset = toolsetAt(x64Compiler(root, system.path.basename(folder)));
      if (toolset && (await isFile(system, toolset.path))) toolsets.push(toolset);
    }
  return toolsets.sort((a, b) => compareVersions(b.version, a.version));
}

/** The code page in which cl writes, which it takes from the console. */
async function consoleEncoding(system: System): Promise<string> {
  const chcp = `${variable(system, "SystemRoot") ?? "C:\\Windows"}\\System32\\chcp.com`;
  const page = /(\d{3,5})\D*$/.exec((await probe(system, chcp, [], { encoding: "latin1" })).stdout)?.[1];
  return page === undefined || page === "65001" ? "utf8" : `cp${page}`;
}

/** Keeps only what the script changed: the rest of an environment may hold secrets, and goes stale. */
function parseAdditions(system: System, listing: string): Additions {
  const variables: Record<string, string> = {};
  let folders: string[] = [];
  for (const [, name = "", value = ""] of listing.matchAll(/^([^=\r\n]+)=(.*?)\r?$/gm)) {
    if (name.toUpperCase() === "PATH") {
      const before = new Set(foldersIn(system, "PATH"));
      folders = value.split(";").filter((folder) => folder && !before.has(folder));
    } else if (variable(system, name) !== value && !name.startsWith("__")) variables[name] = value;
  }
  return { folders, variables };
}

async function runVcvarsall(system: System, toolset: Toolset, timeoutMs: number): Promise<Additions | string> {
  const script = `${toolset.installation}\\VC\\Auxiliary\\Build\\vcvarsall.bat`;
  const shell = variable(system, "ComSpec") ?? "C:\\Windows\\System32\\cmd.exe";
  // "/u" makes "set" write UTF-16, whatever the code page.
  const command = `""${script}" x64 -vcvars_ver=${toolset.toolset} && set"`;
  const answer = await probe(system, shell, ["/d", "/u", "/s", "/c", command], {
    verbatimArguments: true,
    encoding: "utf16le",
    timeoutMs,
    env: withVariables(system, system.env, { VSCMD_SKIP_SENDTELEMETRY: "1" }),
  });
  const additions = parseAdditions(system, answer.stdout);
  // The script exits with 0 even when it fails.
  const target = variable(system, "VSCMD_ARG_TGT_ARCH", apply(system, toolset, additions));
  if (answer.exitCode === 0 && target === "x64") return additions;
  return excerpt(answer.stdout.replace(/^[^=\r\n[]+=.*$/gm, ""));
}

function apply(system: System, toolset: Toolset, { folders, variables }: Additions): Environment {
  // nvcc fails without these two.
  const temp = {
    TMP: variable(system, "TMP") ?? system.tempFolder,
    TEMP: variable(system, "TEMP") ?? system.tempFolder,
  };
  const env = withVariables(system, system.env, { ...variables, ...temp });
  return withFoldersFirst(system, env, "PATH", [system.path.dirname(toolset.path), ...folders]);
}

async function hasWindowsSdk(system: System, env: Environment): Promise<boolean> {
  const headers = foldersIn(system, "INCLUDE", env).map((folder) => isFile(system, `${folder}\\corecrt.h`));
  return (await Promise.all(headers)).includes(true);
}

/** vcvarsall.bat takes seconds, so what it adds is stored for as long as it still leads to the SDK. */
async function loadEnvironment(system: System, toolset: Toolset, timeoutMs: number): Promise<Environment | string> {
  const inputs = [toolset.path, ...["PATH", "INCLUDE", "LIB"].map((name) => variable(system, name))];
  const file = system.path.join(system.cacheFolder, "msvc", `${digest(JSON.stringify(inputs))}.json`);
  const stored = await readJson(system, file);
  if (field(stored, "version") === STORED_VERSION && Array.isArray(field(stored, "folders"))) {
    const env = apply(system, toolset, stored as Additions);
    if (await hasWindowsSdk(system, env)) return env;
  }
  const additions = await runVcvarsall(system, toolset, timeoutMs);
  if (typeof additions === "string") return additions;
  await system.files.write(file, JSON.stringify({ version: STORED_VERSION, ...additions })).catch(() => {});
  return apply(system, toolset, additions);
}

export async function findMsvc(
  system: System,
  limits: CompilerLimits,
  chosen: string | undefined,
  timeoutMs: number = PROBE_TIMEOUT_MS,
): Promise<CompilerSearch> {
  const [registered, cl, outputEncoding] = await Promise.all([
    installations(system),
    findProgram(system, "cl"),
    consoleEncoding(system),
  ]);
  const onPath = toolsetAt(cl);
  const wanted = chosen && system.path.resolve(system.cwd, chosen);
  const roots = new Set([...registered, ...[onPath, toolsetAt(wanted)].flatMap((each) => each?.installation ?? [])]);
  const all = await toolsetsIn(system, [...roots]);
  const allowed = wanted ? all.filter((toolset) => isInside(system, wanted, toolset.path)) : all;
  const usable = allowed.filter((toolset) => isUsable(toolset, limits));
  const best = usable.find((toolset) => toolset.toolset === onPath?.toolset) ?? usable[0] ?? allowed[0];
  if (!best) {
    if (wanted ? toolsetAt(wanted)?.is32Bit : onPath?.is32Bit) return { kind: "missing", problem: "32-bit", limits };
    if (chosen) return { kind: "missing", problem: "chosen-absent", detail: chosen, limits };
    return { kind: "missing", problem: registered.length > 0 ? "no-cpp-workload" : "absent", limits };
  }

  const env = await loadEnvironment(system, best, timeoutMs);
  if (typeof env === "string") return { kind: "missing", problem: "environment-failed", detail: env, limits };
  if (!(await hasWindowsSdk(system, env))) return { kind: "missing", problem: "no-windows-sdk", limits };
  return {
    kind: "found",
    limits,
    // Without this flag nvcc runs vcvars again, and takes the default toolset.
    compiler: {
      kind: "msvc",
      path: best.path,
      version: best.version,
      env,
      nvccFlags: ["--use-local-env"],
      outputEncoding,
    },
    unfitDefault: onPath && (onPath.is32Bit || !isUsable(onPath, limits)) ? onPath : undefined,
  };
}
