// A file that nvcc cannot take as it is (for its name, its encoding, or because it is unsaved) is compiled from a copy.
// The copy starts with a #line directive, so messages, __FILE__ and debug information still name the user's file.
import * as l10n from "@vscode/l10n";
import iconv from "iconv-lite";
import { findUndecodedText, positionAt, UNDECODED } from "../../server/src/api";
import type { HostCompiler } from "../find/host-compiler";
import type { System } from "../system/system";
import { Refusal } from "./refusal";
import { resolvesSafely, safeStem } from "./safe-names";
import { filesOf, type Source, type SourceReader, type Unit } from "./sources";

export interface Staging {
  /** The path to give nvcc for each file that was copied. */
  readonly copies: ReadonlyMap<Source, string>;
  /** Other spellings under which a tool may name one of the user's files. */
  readonly aliases: ReadonlyMap<string, string>;
  readonly encoding: "utf-8" | "gb18030";
}

const GBK = /^(?:gb(?:k|2312|18030)|(?:cp|ms|windows-?)?936)$/;

/** Where the text that its author saved is not known, any program built from it could print another. */
function refuseUndecodedText(files: readonly Source[]): void {
  for (const file of files.filter(({ hasUndecodedBytes }) => hasUndecodedBytes)) {
    const location = findUndecodedText(file)?.location;
    if (!location) continue;
    const place = `${file.path}:${positionAt(file, location.start).line}`;
    throw new Refusal({
      cause: l10n.t("{0}: This text is not UTF-8, and its encoding is not known.", place),
      cure: l10n.t('Save the file as UTF-8, or name its encoding in warpwise.json, as in { "encoding": "gbk" }.'),
    });
  }
}

/** MSVC on a Chinese Windows reads GBK as it is, and the program's text then suits the console. */
function encodingFor(files: readonly Source[], compiler: HostCompiler): Staging["encoding"] {
  const beyondAscii = files.filter((file) => /[^\p{ASCII}\ufffd]/u.test(file.text));
  const allGbk = beyondAscii.length > 0 && beyondAscii.every((file) => GBK.test(file.encoding));
  return allGbk && compiler.outputEncoding === "cp936" ? "gb18030" : "utf-8";
}

/** An #include cannot spell these, and ptxas cannot read them in a file's name. */
const UNSPELLABLE = /["\p{Cc}]/gu;

function isSpellable(path: string): boolean {
  return path.search(UNSPELLABLE) < 0;
}

function deviceName(path: string): string {
  return path.replace(UNSPELLABLE, encodeURIComponent);
}

function lineDirective(path: string): string {
  const directive = (name: string): string => `#line 1 "${name.replace(/["\\]/g, "\\$&")}"`;
  if (isSpellable(path) || /\p{Cc}/u.test(path)) return `${directive(deviceName(path))}\n`;
  // A skipped #line has no effect, and one that is obeyed must be the last line before the text: hence the macro.
  const name = (text: string): string => `#define WARPWISE_FILE ${directive(text).slice("#line 1 ".length)}`;
  return [
    "#undef WARPWISE_FILE",
    "#ifdef __CUDA_ARCH__",
    name(deviceName(path)),
    "#else",
    name(path),
    "#endif",
    "#line 1 WARPWISE_FILE",
    "",
  ].join("\n");
}

async function filesToCopy(
  system: System,
  reader: SourceReader,
  units: readonly Unit[],
  encoding: string,
): Promise<Set<Source>> {
  const files = filesOf(units).filter((file) => file.encoding !== "binary");
  const isAsWanted = (file: Source): boolean =>
    encoding === "utf-8"
      ? file.encoding === encoding
      : GBK.test(file.encoding) || (file.encoding === "utf-8" && !/\P{ASCII}/u.test(file.text));
  const suits = (file: Source): boolean => isAsWanted(file) && !file.hasUndecodedBytes;
  const copied = new Set(files.filter((file) => !suits(file) || !isSpellable(file.path)));
  for (const { source } of units)
    if (!/\.[a-z]+$/.test(source.path) || !(await resolvesSafely(system, source.path))) copied.add(source);
  // A file that includes a copy has to be rewritten too.
  for (let size = 0; size !== copied.size;) {
    size = copied.size;
    for (const file of files)
      if (file.outline.includes.some((include) => copied.has(reader.resolved.get(include)!))) copied.add(file);
  }
  return copied;
}

export async function stage(
  system: System,
  reader: SourceReader,
  units: readonly Unit[],
  compiler: HostCompiler,
  folder: string,
): Promise<Staging> {
  const { path } = system;
  const files = filesOf(units);
  refuseUndecodedText(files);
  const encoding = encodingFor(files, compiler);
  const copies = new Map<Source, string>();
  for (const file of await filesToCopy(system, reader, units, encoding)) {
    const extension = /\.\w+$/.exec(file.path)?.[0].toLowerCase() ?? "";
    copies.set(file, path.join(folder, `${copies.size}-${safeStem(system, file.path)}${extension}`));
  }

  const aliases = new Map<string, string>();
  for (const file of files) {
    // nvcc's front end repeats a name's bytes, whatever the console's code page.
    const garbled =
      iconv.encodingExists(compiler.outputEncoding) &&
      iconv.decode(iconv.encode(file.path, encoding), compiler.outputEncoding);
    for (const alias of [copies.get(file), deviceName(file.path), garbled])
      if (alias && alias !== file.path) aliases.set(alias, file.path);
  }
  for (const [file, copy] of copies) {
    // Only comments hold such bytes by now. A backslash after one is half a character, and must not join two lines.
    let text = file.hasUndecodedBytes ? file.text.replaceAll(`${UNDECODED}\\`, "??") : file.text;
    for (const include of file.outline.includes.toReversed()) {
      const header = reader.resolved.get(include);
      if (header)
        text = `${text.slice(0, include.start)}"${copies.get(header) ?? header.path}"${text.slice(include.end)}`;
    }
    await system.files.write(copy, iconv.encode(`${lineDirective(file.path)}${text}\n`, encoding));
  }
  return { copies, aliases, encoding };
}
