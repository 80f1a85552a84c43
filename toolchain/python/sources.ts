// The files that a script's author wrote, and the kernels in them. They are read, never run.
import { decode, LIMITS } from "../../server/src/api";
import { isLibraryName } from "../report/kernel-labels";
import { sourceNameOf } from "../report/statistics";
import type { Site } from "../report/types";
import { isFolder } from "../system/search";
import type { System } from "../system/system";
import { SCRIPT_FILE } from "./interpreter";

export interface ScriptSources {
  /** By path: the script, what it imports or names, and then the CUDA files near it. */
  readonly texts: ReadonlyMap<string, string>;
  /** The kernels in the script, and in what it imports or names. */
  readonly kernelNames: readonly string[];
  /** Takes a name as a trace has it. */
  readonly definitionOf: (kernel: string) => Site | undefined;
}

const MOST_FILES = 300;
const MOST_FOLDERS = 100;
const CUDA_FILE = /\.cuh?$/i;
const NOT_SOURCE_FOLDER = /\.|^(?:__pycache__|node_modules|site-packages|build|dist)$/;
/** Of a virtual environment, one of conda's, and an extension's build. */
const MARKS_OF_NO_SOURCES = ["pyvenv.cfg", "conda-meta", "build.ninja"];

const IMPORT = /^[ \t]*(?:from[ \t]+([.\w]+)[ \t]+)?import[ \t]+\(?([\w., \t]+)/gm;
const NAMED_FILE = /["']([^"'\n]{1,200}\.(?:cuh?|h|hpp))["']/g;
/** The name is the last group's. */
const DEFINITIONS = [
  /__global__(?:\s|\w|__\w+__\s*\([^{;]{0,200}?\)+){0,300}?\b(?!__)(\w+)\s*\(/g,
  // Triton and Numba.
  /@[\w.]*\bjit\b.*\s+(?:@.*\s+){0,5}def\s+(\w+)/g,
  /\b(?:Elementwise|Reduction)Kernel\([^]{0,3000}?["'](\w{2,})["']\s*(?:\)|,\s*(?:\)|\w+\s*=))/g,
];

export async function readSource(system: System, file: string): Promise<string | undefined> {
  const status = await system.files.stat(file);
  const bytes = status?.kind === "file" && status.size <= LIMITS.fileBytes && (await system.files.readBytes(file));
  try {
    return bytes ? decode(bytes).text : undefined;
  } catch {
    return undefined;
  }
}

/** Every path that the text might mean. */
function filesMeantBy({ path }: System, file: string, text: string, roots: readonly string[]): string[] {
  const folder = path.dirname(file);
  const imports = SCRIPT_FILE.test(file) ? [...text.matchAll(IMPORT)] : [];
  const modules = imports.flatMap(([, from = "", names = ""]) => {
    const dots = /^\.*/.exec(from)![0].length;
    const bases = dots > 0 ? [path.join(folder, "../".repeat(dots - 1))] : roots;
    const imported = names.split(",").map((name) => name.trim().split(/\s/)[0]!);
    const dotted = ["", ...imported].map((name) => `${from}.${name}`.split(".").filter(Boolean));
    return bases.flatMap((base) => dotted.map((parts) => path.join(base, ...parts)));
  });
  const named = [...text.matchAll(NAMED_FILE)].map(([, name]) => name!);
  return [
    ...modules.flatMap((module) => [`${module}.py`, path.join(module, "__init__.py")]),
    ...named.flatMap((name) => [folder, ...roots].map((base) => path.resolve(base, name))),
  ];
}

/** Nearest first. An extension that setup.py built is imported by a name that says nothing of its files. */
async function cudaFilesUnder(system: System, root: string): Promise<string[]> {
  const [files, folders]: [string[], string[]] = [[], [root]];
  for (const folder of folders) {
    const names = await system.files.list(folder);
    if (folder !== root && names.some((name) => MARKS_OF_NO_SOURCES.includes(name))) continue;
    for (const name of names.slice(0, MOST_FILES)) {
      const entry = system.path.join(folder, name);
      if (CUDA_FILE.test(name)) files.push(entry);
      else if (folders.length < MOST_FOLDERS && !NOT_SOURCE_FOLDER.test(name) && (await isFolder(system, entry)))
        folders.push(entry);
    }
  }
  return files;
}

function definitionsIn(file: string, text: string): [name: string, site: Site][] {
  return DEFINITIONS.flatMap((pattern) => {
    let [line, counted] = [1, 0];
    return [...text.matchAll(pattern)].map(({ 0: whole, 1: name = "", index }): [string, Site] => {
      const at = index + whole.lastIndexOf(name);
      line += text.slice(counted, at).split("\n").length - 1;
      counted = at;
      return [name, { file, line }];
    });
  });
}

export async function readScriptSources(system: System, script: string, cwd: string): Promise<ScriptSources> {
  const folder = system.path.dirname(script);
  const texts = new Map<string, string>();
  const wanted = new Set([script]);
  for (const file of wanted) {
    const text = texts.size < MOST_FILES ? await readSource(system, file) : undefined;
    if (text === undefined) continue;
    texts.set(file, text);
    for (const meant of filesMeantBy(system, file, text, [folder, cwd])) wanted.add(meant);
  }
  const definitions = new Map([...texts].flatMap(([file, text]) => definitionsIn(file, text)).reverse());

  // Among files that nothing names, a kernel counts only if one alone defines it.
  const nearby = new Map<string, Site | undefined>();
  for (const file of (await cudaFilesUnder(system, folder)).filter((each) => !texts.has(each)).slice(0, MOST_FILES)) {
    texts.set(file, (await readSource(system, file)) ?? "");
    for (const [name, site] of new Map(definitionsIn(file, texts.get(file)!).reverse()))
      nearby.set(name, nearby.has(name) ? undefined : site);
  }
  return {
    texts,
    kernelNames: [...definitions.keys()],
    definitionOf(kernel) {
      const name = sourceNameOf(kernel);
      return isLibraryName(kernel) ? undefined : (definitions.get(name) ?? nearby.get(name));
    },
  };
}
