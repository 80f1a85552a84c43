// Reads a program's own files, and follows their includes as the compiler will.
import { decode, LIMITS, type Encoding } from "../../server/src/api";
import { enclosingFolders, findFile, isFile } from "../system/search";
import { digest } from "../system/stored";
import type { System } from "../system/system";
import { outlineOf, type IncludeDirective, type Outline } from "./outline";

export interface Source {
  readonly path: string;
  readonly text: string;
  /** "unsaved" for the editor's text, and "binary" for what is no text at all. */
  readonly encoding: Encoding | "unsaved" | "binary";
  readonly digest: string;
  readonly outline: Outline;
}

/** One source file with the user's headers that it includes, at any depth. */
export interface Unit {
  readonly source: Source;
  /** The source first. */
  readonly files: readonly Source[];
}

/** Each once, though units share headers. */
export function filesOf(units: readonly Unit[]): Source[] {
  return [...new Set(units.flatMap((unit) => unit.files))];
}

export interface SourceReader {
  read(path: string): Promise<Source | undefined>;
  unitOf(source: Source): Promise<Unit>;
  /** Known once a unit that holds the directive has been read. */
  readonly resolved: ReadonlyMap<IncludeDirective, Source>;
  /** Folders near the sources where a header was found that the compiler would have missed. */
  readonly foundFolders: readonly string[];
  /** Where a header was looked for in vain before it was found: a new file there would change the program. */
  readonly absent: ReadonlySet<string>;
}

export interface ReaderOptions {
  readonly includeFolders: readonly string[];
  /** The toolkit's and the system's: their headers are not read. */
  readonly systemFolders: readonly string[];
  readonly unsaved?: { readonly path: string; readonly text: string };
}

const HEADER_FOLDER_NAMES = ["include", "inc", "common", "Common", "src", "."];
const MOST_LEVELS_UP = 5;
/** Past this, headers are left to the compiler, and the cache knows them by size and date. */
const MOST_FILES_IN_UNIT = 400;

function decodeSource(path: string, bytes: Uint8Array): Source {
  const source = (text: string, encoding: Source["encoding"], outlined = text): Source => ({
    path,
    text,
    encoding,
    digest: digest(bytes),
    outline: outlineOrNothing(path, outlined),
  });
  // A huge generated file is the compiler's business; it is passed on unread.
  if (bytes.length > LIMITS.fileBytes) return source(Buffer.from(bytes).toString(), "utf-8", "");
  try {
    const { text, encoding } = decode(bytes);
    return source(text, encoding);
  } catch {
    return source("", "binary");
  }
}

function outlineOrNothing(path: string, text: string): Outline {
  try {
    return outlineOf({ path, text });
  } catch {
    return outlineOf({ path, text: "" });
  }
}

export function createSourceReader(system: System, options: ReaderOptions): SourceReader {
  const { path } = system;
  const sources = new Map<string, Promise<Source | undefined>>();
  const resolved = new Map<IncludeDirective, Source>();
  const foundFolders: string[] = [];
  const absent = new Set<string>();

  async function load(file: string): Promise<Source | undefined> {
    if (file === options.unsaved?.path) {
      const { text } = options.unsaved;
      return { path: file, text, encoding: "unsaved", digest: digest(text), outline: outlineOrNothing(file, text) };
    }
    const bytes = (await isFile(system, file)) ? await system.files.readBytes(file) : undefined;
    return bytes && decodeSource(file, bytes);
  }

  function read(file: string): Promise<Source | undefined> {
    if (!sources.has(file)) sources.set(file, load(file));
    return sources.get(file)!;
  }

  /** ".." after a linked folder leads out of the link's target, not out of the link. */
  async function join(folder: string, name: string): Promise<string> {
    return path.resolve(name.includes("..") ? await system.files.realPath(folder) : folder, name);
  }

  async function resolve(
    { name, isAngled }: IncludeDirective,
    includer: Source,
    unitFolder: string,
  ): Promise<Source | undefined> {
    const missed: string[] = [];
    for (const folder of [
      ...(isAngled ? [] : [path.dirname(includer.path)]),
      ...options.includeFolders,
      ...foundFolders,
    ]) {
      const candidate = await join(folder, name);
      const header = await read(candidate);
      if (!header) missed.push(candidate);
      else {
        for (const each of missed) absent.add(each);
        return header;
      }
    }
    // The C++ library's headers have no extension.
    if (!path.extname(name) || (await findFile(system, options.systemFolders, name))) return undefined;
    const above = (await enclosingFolders(system, unitFolder)).slice(0, MOST_LEVELS_UP + 1);
    for (const folder of above.flatMap((each) => HEADER_FOLDER_NAMES.map((child) => path.join(each, child)))) {
      const header = await read(path.resolve(folder, name));
      if (!header) continue;
      foundFolders.push(folder);
      for (const each of missed) absent.add(each);
      return header;
    }
    return undefined;
  }

  async function unitOf(source: Source): Promise<Unit> {
    const files = new Set([source]);
    for (const file of files)
      for (const include of file.outline.includes) {
        if (files.size >= MOST_FILES_IN_UNIT) break;
        const header = resolved.get(include) ?? (await resolve(include, file, path.dirname(source.path)));
        if (!header) continue;
        resolved.set(include, header);
        files.add(header);
      }
    return { source, files: [...files] };
  }

  return { read, unitOf, resolved, foundFolders, absent };
}
