// Which files make up a built program, and which functions they take from NVIDIA's libraries.
import { foldersIn } from "../../system/environment";
import { findFile } from "../../system/search";
import type { Environment } from "../../system/system";
import { findBinaryTool } from "../../trace/symbols";
import { EmulatorFailure, type Workshop } from "./libraries";

export interface Imports {
  /** File names, NVIDIA's and others. */
  readonly libraries: readonly string[];
  /** Where the file itself says that its libraries are. */
  readonly folders: readonly string[];
  /** NVIDIA's only. */
  readonly functions: readonly string[];
}

export const NVIDIA_LIBRARY =
  /^(?:lib)?(?:(?:nv)?cuda(?:rt)?|cublas\w*|cudnn\w*|cufft\w*|cufile|curand|cusolver\w*|cusparse\w*|cutensor|nccl|npp\w+|nvjpeg|nvJitLink\w*|nvrtc)(?:64[_\d]*)?\.(?:so|dll)/i;
/** Their symbols carry no version to tell their library by. */
const UNVERSIONED = /^(?:cu|nccl)[A-Z]/;
const SYSTEM_LIBRARY = /^lib(?:stdc\+\+|gcc_s|gomp|c|m|dl|rt|pthread)\.so/;

/** Of `objdump -p -T`. */
export function parseObjdump(output: string): Imports {
  const values = (tag: string): string[] =>
    [...output.matchAll(new RegExp(`^ +(?:${tag}) +(.+)$`, "gm"))].map((match) => match[1]!);
  const libraries = values("NEEDED");
  const usesUnversioned = libraries.some((name) => /^lib(?:cuda|nccl)\./.test(name));
  const functions = [...output.matchAll(/\*UND\*\s+[0-9a-f]+ +\(?(\S*?)\)? *(\w+)$/gm)]
    .filter(([, version, name]) => NVIDIA_LIBRARY.test(version!) || (usesUnversioned && UNVERSIONED.test(name!)))
    .map((match) => match[2]!);
  return { libraries, folders: values("RUNPATH|RPATH").flatMap((list) => list.split(":")), functions };
}

/** Of `dumpbin /imports`: each library's name, then its functions, each after a hint in hexadecimal. */
export function parseDumpbin(output: string): Imports {
  const sections = output.split(/^(?= {4}\S+\.dll\s*$)/im).slice(1);
  const nameOf = (section: string): string => section.trim().split(/\s/)[0]!;
  const functions = sections
    .filter((section) => NVIDIA_LIBRARY.test(nameOf(section)))
    .flatMap((section) => [...section.matchAll(/^ +[0-9A-F]+ ([A-Za-z_]\w*)\r?$/gm)].map((match) => match[1]!));
  return { libraries: sections.map(nameOf), folders: ["$ORIGIN"], functions };
}

async function importsOf({ system, toolkit, compiler, signal }: Workshop, file: string): Promise<Imports> {
  const isMsvc = compiler.kind === "msvc";
  const tool = isMsvc
    ? system.path.join(system.path.dirname(compiler.path), "dumpbin.exe")
    : ((await findBinaryTool(system, "objdump", toolkit)) ?? "objdump");
  const args = isMsvc ? ["/nologo", "/imports", file] : ["-p", "-T", file];
  const result = await system.run({
    file: tool,
    args,
    env: { ...compiler.env, LC_ALL: "C" },
    signal,
    outputLimit: Infinity,
  });
  if (result.exitCode !== 0) throw new EmulatorFailure(`${tool}: ${result.stderr.trim()}`);
  return (isMsvc ? parseDumpbin : parseObjdump)(result.stdout);
}

/** The executable first, then the libraries that it loads from folders of its own. */
export async function programFiles(
  workshop: Workshop,
  executable: string,
  env: Environment,
): Promise<Map<string, Imports>> {
  const { system } = workshop;
  const files = new Map<string, Imports>();
  const waiting = new Set([executable]);
  for (const file of waiting) {
    const imports = await importsOf(workshop, file);
    files.set(file, imports);
    const named = imports.folders.map((folder) => folder.replace(/\$\{?ORIGIN\}?/, () => system.path.dirname(file)));
    const folders = [...named, ...foldersIn(system, "LD_LIBRARY_PATH", env)];
    for (const name of imports.libraries.filter((each) => !NVIDIA_LIBRARY.test(each) && !SYSTEM_LIBRARY.test(each))) {
      const found = await findFile(system, folders, name);
      if (found) waiting.add(found);
    }
  }
  return files;
}
