// From what a compiler or a run says of a generated source back to the Python that it came from.
import { lineText, offsetAt } from "../source/file";
import { isGenerated } from "../source/offset-map";
import { kernelsIn, type Compiler, type EmbeddedSource } from "../syntax/python/embedded";
import { loadPythonParser } from "../syntax/python/parser";
import { embeddingOf } from "./python-engine";
import { placeOf, type Place } from "./results";
import { createSources } from "./sources";

export interface LocatedSource {
  readonly compiler: Compiler;
  /** Of the extension, the kernel or the file, where the program gives one. */
  readonly name?: string;
  readonly kernels: readonly { readonly name: string; readonly place: Place }[];
  /** Lines count in the text as the compiler gets it, with what the library puts first. */
  placeOfLine(line: number): Place | undefined;
}

export interface LocatedSources {
  readonly sources: readonly LocatedSource[];
  /** Of the last kernel with that name, also in a string that cannot be worked out. */
  placeOfKernel(name: string): Place | undefined;
}

function located({ compiler, name, file }: EmbeddedSource): LocatedSource {
  return {
    compiler,
    name,
    kernels: kernelsIn(file.origin!.fragments).map((each) => ({ name: each.name, place: placeOf(each.location) })),
    placeOfLine(line) {
      const text = lineText(file, line);
      const start = offsetAt(file, { line, column: text.search(/\S|$/) + 1 });
      const location = { file, start, end: start + text.trim().length };
      return text.trim() && !isGenerated(location) ? placeOf(location) : undefined;
    },
  };
}

/** A file that cannot be read has no sources. `wasmFolder` holds the grammars. */
export async function locateEmbedded(file: string, wasmFolder?: string): Promise<LocatedSources> {
  const disk = createSources();
  const loaded = disk.load(file);
  const embedding = await loadPythonParser(wasmFolder)
    .then((parser) => (loaded.kind === "read" ? embeddingOf(loaded.file, parser, disk) : undefined))
    .catch(() => undefined);
  const sources = embedding?.sources.map(located) ?? [];
  const skipped = embedding?.skippedKernels.map(({ name, location }) => ({ name, place: placeOf(location) })) ?? [];
  const kernels = [...skipped, ...sources.flatMap((source) => source.kernels)];
  return { sources, placeOfKernel: (name) => kernels.findLast((kernel) => kernel.name === name)?.place };
}
