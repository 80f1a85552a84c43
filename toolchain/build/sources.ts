// Reads a program's own files, and follows their includes as the compiler will.
import { decode, LIMITS, UNDECODED, type Encoding } from "../../server/src/api";
import { enclosingFolders, findFile, isFile } from "../system/search";
import { digest } from "../system/stored";
import type { System } from "../system/system";
import { outlineOf, type IncludeDirective, type Outline } from "./outline";

export interface Source {
  readonly path: string;
  readonly text: string;
  /** "unsaved" for the editor's text, and "binary" for what is no text at all. */
  readonly encoding: Encoding;
  /** Some of the file's bytes are no characters in that encoding. */
  readonly hasUndecodedBytes: boolean;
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
}

export interface ReaderOptions {
  readonly includeFolders: readonly string[];
  /** The toolkit's and the system's: their headers are not read. */
  readonly systemFolders: readonly string[];
  /** Of files that are not UTF-8. */
  readonly encoding?: Encoding;
  /** The editor's, by path. */
  readonly texts?: Readonly<Record<string, string>>;
}

const HEADER_FOLDER_NAMES = ["include", "inc", "common", "Common", "src", "."];
const MOST_LEVELS_UP = 5;
/** Past this, headers are left to the compiler, and the cache knows them by size and date. */
const MOST_FILES_IN_UNIT = 400;

type Content = Pick<Source, "text" | "encoding" | "hasUndecodedBytes" | "digest">;

function contentOf(bytes: Uint8Array, declared: Encoding | undefined): Content {
  const whole = { hasUndecodedBytes: false, digest: digest(bytes) };
  // A huge generated file is the compiler's business; it is passed on unread.
  if (bytes.length > LIMITS.fileBytes) return { ...whole, text: Buffer.from(bytes).toString(), encoding: "utf-8" };
  try {
    return { ...whole, ...decode(bytes, declared) };
  } catch {
    return { ...whole, text: "", encoding: "binary" };
  }
}

/** The editor's text counts where it was edited, or where the editor knows the encoding better. */
function editorsContent(text: string, bytes: Uint8Array | undefined, saved: Content | undefined): Content {
  const plain = (each: string): string => each.replace(/^\uFEFF|\r/g, "");
  // An editor that took the file for UTF-8 shows a damaged text, though nothing was edited.
  const unedited = bytes && saved ? [saved.text, Buffer.from(bytes).toString()] : [];
  if (saved && unedited.some((each) => plain(each) === plain(text))) return saved;
  const wasUtf8 = !saved || (saved.encoding === "utf-8" && !saved.hasUndecodedBytes);
  return { text, encoding: "unsaved", hasUndecodedBytes: !wasUtf8 && text.includes(UNDECODED), digest: digest(text) };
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

  async function load(file: string): Promise<Source | undefined> {
    const bytes = (await isFile(system, file)) ? await system.files.readBytes(file) : undefined;
    const saved = bytes && contentOf(bytes, options.encoding);
    const open = options.texts?.[file];
    const content = open === undefined ? saved : editorsContent(open, bytes, saved);
    if (!content) return undefined;
    const outlined = content.text.length > LIMITS.fileBytes ? "" : content.text;
    return { ...content, path: file, outline: outlineOrNothing(file, outlined) };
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
    for (const folder of [
      ...(isAngled ? [] : [path.dirname(includer.path)]),
      ...options.includeFolders,
      ...foundFolders,
    ]) {
      const header = await read(await join(folder, name));
      if (header) return header;
    }
    // The C++ library's headers have no extension.
    if (!path.extname(name) || (await findFile(system, options.systemFolders, name))) return undefined;
    // A harness lies far from the file that it includes.
    const starts = [...new Set([unitFolder, path.dirname(includer.path)])];
    const enclosing = await Promise.all(starts.map((start) => enclosingFolders(system, start)));
    const above = enclosing.flatMap((folders) => folders.slice(0, MOST_LEVELS_UP + 1));
    for (const folder of above.flatMap((each) => HEADER_FOLDER_NAMES.map((child) => path.join(each, child)))) {
      const header = await read(path.resolve(folder, name));
      if (!header) continue;
      foundFolders.push(folder);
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

  return { read, unitOf, resolved, foundFolders };
}
