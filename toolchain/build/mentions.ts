// Files that a build depends on and that nvcc's list of headers leaves out: those that flags or the code only mention.
import { splitCommand } from "../../server/src/api";
import type { System } from "../system/system";

export interface FlagMentions {
  /** Options files, response files, linker scripts and whatever else a flag names. They may not exist. */
  readonly paths: readonly string[];
  /** The file names that a -l stands for. */
  readonly libraries: readonly string[];
}

const PATH_OPTION = /^(?:[-/][IL]|-[BT]|-isystem|-iquote|-idirafter|-include|[-/]FI|[-/]LIBPATH:)/;
const LIBRARY_OPTION = /(?:^|[\s,="'(])(?:-l|--library)[ =]?(:?[\w.+]+[\w.+,-]*)/g;
const LARGEST_OPTIONS_FILE = 1 << 20;

export function libraryFileNames(name: string): string[] {
  return name.startsWith(":") ? [name.slice(1)] : [`lib${name}.so`, `lib${name}.a`, `${name}.lib`, name];
}

/** Each piece that may be a path, however many tools a flag is handed through. */
function piecesOf(text: string): string[] {
  const words = [text, ...(splitCommand(text, "typed") ?? [])].filter((word) => !word.includes("\n"));
  const pieces = words.flatMap((word) => [word, ...word.split(/[,=@]/), ...word.split(/[\s,=@"'()]/)]);
  return pieces.map((piece) => piece.replace(PATH_OPTION, "")).filter((piece) => piece && !piece.startsWith("-"));
}

/** Follows files that hold more flags, to any depth. */
export async function mentionedInFlags(system: System, flags: readonly string[], cwd: string): Promise<FlagMentions> {
  const paths = new Set<string>();
  const texts = [...flags, flags.join(" ")];
  for (const text of texts)
    for (const path of piecesOf(text).map((piece) => system.path.resolve(cwd, piece))) {
      if (paths.has(path)) continue;
      paths.add(path);
      const options = await optionsIn(system, path);
      if (options) texts.push(options);
    }
  const libraries = texts.flatMap((text) => [...text.matchAll(LIBRARY_OPTION)].flatMap(([, list]) => list!.split(",")));
  const named = texts.flatMap(piecesOf).filter((piece) => /^[\w.+-]+\.lib$/i.test(piece));
  return { paths: [...paths], libraries: [...libraries.flatMap(libraryFileNames), ...named] };
}

/** A file's text, if it may be a list of flags or a linker script. */
export async function optionsIn(system: System, path: string): Promise<string | undefined> {
  const status = await system.files.stat(path);
  if (status?.kind !== "file" || status.size > LARGEST_OPTIONS_FILE) return undefined;
  const text = await system.files.readText(path);
  return text?.includes("\0") || /^\s*#\s*(?:include|define|pragma)/m.test(text ?? "") ? undefined : text;
}

export interface CodeMentions {
  /** Headers whose existence the code asks about. */
  readonly asked: readonly string[];
  /** What #embed, .incbin and #pragma comment(lib) take in. */
  readonly embedded: readonly string[];
  /** The files that ask about a header whose name comes from a macro. */
  readonly opaque: readonly string[];
}

const EMBEDDING = /(?:#\s*embed\s*[<"]|\.incbin\s+\\*"|comment\s*\(\s*lib\s*,\s*")([^">\n]*[^">\\\n])/g;

export function mentionedInCode(texts: ReadonlyMap<string, string>): CodeMentions {
  const lines = [...texts].flatMap(([path, text]) =>
    (text.replace(/\\\r?\n/g, " ").match(/^[ \t]*#.*/gm) ?? []).map((line) => ({ path, line })),
  );
  const asked = new Set<string>();
  const opaque = new Set<string>();
  // Libraries wrap the operator in a macro of their own, which then asks in its place.
  const askers = new Set(["__has_include", "__has_include_next", "__has_embed"]);
  for (const asker of askers) {
    const use = new RegExp(`\\b${asker}\\b(\\s*\\(\\s*(?:[<"]([^>"]+)|(\\w*)))?`, "g");
    for (const { path, line } of lines.filter((each) => each.line.includes(asker))) {
      const [, macro, parameters = ""] = /^\s*#\s*define\s+(\w+)(?:\(([^)]*)\))?/.exec(line) ?? [];
      if (macro === asker) continue;
      for (const [, call, name, word] of line.matchAll(use)) {
        const isPassedOn = !call || parameters.split(/\s*,\s*/).includes(word || "?");
        if (name) asked.add(name);
        else if (macro && isPassedOn) askers.add(macro);
        else if (call) opaque.add(path);
      }
    }
  }
  const embedded = [...texts.values()].flatMap((text) => [...text.matchAll(EMBEDDING)].map(([, name]) => name!));
  return { asked: [...asked], embedded, opaque: [...opaque] };
}
