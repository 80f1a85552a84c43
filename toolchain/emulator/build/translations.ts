// Turns a program's PTX into libraries, kept in the cache by their content.
import { prune } from "../../build/cache";
import { digest } from "../../system/stored";
import { userSite } from "../../trace/sites";
import { sourceFilterOf } from "../../trace/symbols";
import { link, translate, TRANSLATION_FLAGS, type Program } from "../translate/translate";
import type { FatBinary } from "./fat-binaries";
import { cacheFolderOf, libraryFile, makeLibrary, type Workshop } from "./libraries";

/** GPU code that links together: one file's, or all that is relocatable. */
export interface Translation {
  readonly binaries: readonly FatBinary[];
  readonly folder: string;
  /** Describes every kernel and variable, and holds the code of a small module. */
  makeWhole(onCompile: () => void): Promise<void>;
  makeKernel(symbol: string, library: string): Promise<void>;
}

const TRANSLATIONS_KEPT = 200;
/** Templates and Thrust make many kernels that are never launched, so past this each is compiled at its first launch. */
const MOST_AT_ONCE = { kernels: 24, ptxLength: 100_000 };

function translationOf(workshop: Workshop, key: string, binaries: readonly FatBinary[]): Translation {
  const { system, toolkit, compiler, sourceFolder } = workshop;
  const texts = binaries.map(({ ptx }) => ptx);
  const folder = cacheFolderOf(workshop, "translations", digest([key, ...texts].join("\0")));
  const filter = sourceFilterOf(system, toolkit);
  const flags = [
    ...TRANSLATION_FLAGS[compiler.kind === "msvc" ? "msvc" : "gnu"],
    `-I${system.path.join(sourceFolder, "device")}`,
  ];
  let program: Program | undefined;
  const make = (name: string, kernels: string[] | undefined, onCompile?: () => void): Promise<void> =>
    makeLibrary(workshop, libraryFile(workshop, folder, name), () => {
      onCompile?.();
      program ??= link(texts, (file) => !userSite([{ file, line: 1 }], filter));
      const text = translate(program, { symbol: "warpwiseModule", kernels }).source;
      return { units: [{ source: { text }, flags }], linkFlags: [] };
    });
  const ptx = texts.join();
  const kernels = ptx.match(/\.entry\b/g)?.length ?? 0;
  const isLarge = kernels > MOST_AT_ONCE.kernels || (kernels > 1 && ptx.length > MOST_AT_ONCE.ptxLength);
  return {
    binaries,
    folder,
    async makeWhole(onCompile) {
      await make("all", isLarge ? [] : undefined, onCompile);
      if (program) await prune(system, folder, TRANSLATIONS_KEPT);
    },
    makeKernel: (symbol, library) => make(library, [symbol]),
  };
}

/** `key` changes with the translator and the compiler. A file with no kernel and no variable needs no translation. */
export function translationsOf(workshop: Workshop, key: string, binaries: readonly FatBinary[]): Translation[] {
  const groups = [
    ...binaries.filter(({ isRelocatable }) => !isRelocatable).map((each) => [each]),
    binaries.filter(({ isRelocatable }) => isRelocatable),
  ];
  return groups
    .filter((group) => group.some(({ ptx }) => /\.(?:entry|global|const)\b/.test(ptx)))
    .map((group) => translationOf(workshop, key, group));
}
