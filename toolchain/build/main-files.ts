// Which CUDA programs a header, or a source file with no main, is part of. It only reads files.
import { entriesMatching } from "../system/search";
import type { System } from "../system/system";
import { programsIn, withCompanions } from "./companions";
import { createSourceReader, filesOf } from "./sources";

const CUDA_FILE = /\.cuh?$/i;

/** A header's own folder, and for one under `include`, the places where its sources usually are. */
function foldersAround({ path }: System, file: string): string[] {
  const folder = path.dirname(file);
  const headers = [folder, path.dirname(folder)].find((each) => /^inc(lude)?$/.test(path.basename(each)));
  const parent = path.dirname(headers ?? folder);
  return [...new Set([folder, parent, path.join(parent, "src")])];
}

/** The files with a main whose programs hold `file` and some CUDA. */
export async function cudaProgramsHolding(
  system: System,
  file: string,
  includeFolders: readonly string[],
): Promise<string[]> {
  const folders = foldersAround(system, file);
  const cudaFiles = await Promise.all(folders.map((folder) => entriesMatching(system, folder, CUDA_FILE)));
  if (cudaFiles.flat().length === 0) return [];
  const reader = createSourceReader(system, { includeFolders, systemFolders: [] });
  const holding: string[] = [];
  for (const folder of folders)
    for (const main of await programsIn(system, reader, folder)) {
      const { units } = await withCompanions(system, reader, main, file);
      const paths = filesOf(units).map(({ path }) => path);
      if (paths.includes(file) && paths.some((path) => CUDA_FILE.test(path))) holding.push(main.path);
    }
  return holding;
}
