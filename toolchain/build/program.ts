// Decides which files make up the program that the user means.
import * as l10n from "@vscode/l10n";
import { isFolder } from "../system/search";
import type { System } from "../system/system";
import { definesMain, programsHolding, programsIn, withCompanions, type Program } from "./companions";
import { HEADER_FILE, SOURCE_FILE } from "./file-kinds";
import { Refusal } from "./refusal";
import type { Source, SourceReader, Unit } from "./sources";

export async function requireSource(reader: SourceReader, path: string): Promise<Source> {
  if (!SOURCE_FILE.test(path) && !HEADER_FILE.test(path))
    throw new Refusal({
      cause: l10n.t("{0} is not a CUDA, C++ or C source file.", path),
      cure: l10n.t("Save it with a name that ends in .cu."),
    });
  const source = await reader.read(path);
  if (!source)
    throw new Refusal({
      cause: l10n.t("{0} cannot be read.", path),
      cure: l10n.t("Check that it is a file, and that you may read it."),
    });
  if (source.encoding === "binary")
    throw new Refusal({
      cause: l10n.t("{0} is binary, or in an unknown encoding.", path),
      cure: l10n.t('Save it as UTF-8, or name its encoding as "encoding" in warpwise.json.'),
    });
  return source;
}

function onlyProgram(system: System, mains: readonly Source[], path: string): Source {
  if (mains.length === 1) return mains[0]!;
  const names = mains.map((main) => system.path.basename(main.path));
  throw new Refusal({
    cause:
      names.length === 0
        ? l10n.t("No file with a main function was found for {0}.", path)
        : l10n.t("Several programs go with {0}: {1}.", path, names.join(", ")),
    cure: l10n.t("Build the file that has the main function you want."),
  });
}

async function mainFileFor(system: System, path: string, reader: SourceReader): Promise<Source> {
  if (await isFolder(system, path)) return onlyProgram(system, await programsIn(system, reader, path), path);
  const source = await requireSource(reader, path);
  if (definesMain(source) && SOURCE_FILE.test(path)) return source;
  const mains = await programsHolding(system, reader, source);
  // Its main may come from a header or a macro; if not, the linker will say so.
  return mains.length === 0 && SOURCE_FILE.test(path) ? source : onlyProgram(system, mains, path);
}

function refuseUndecided(system: System, { units, contests }: Program): void {
  const undecided = contests.find(({ winner }) => !winner);
  if (!undecided) return;
  const nameOf = ({ path }: Source): string => system.path.relative(system.path.dirname(units[0]!.source.path), path);
  const [first] = undecided.rivals;
  throw new Refusal({
    cause: l10n.t("Several files define {0}: {1}.", undecided.name, undecided.rivals.map(nameOf).join(", ")),
    cure: l10n.t("Build the one that you mean, such as {0}, or move the others out of the folder.", nameOf(first!)),
  });
}

/** Several paths are taken as they are. One is completed with the files that belong with it. */
export async function readProgram(
  system: System,
  paths: readonly string[],
  newReader: () => SourceReader,
): Promise<Program & { readonly reader: SourceReader }> {
  const reader = newReader();
  if (paths.length === 1) {
    // A reader of its own, so that what it finds for other programs stays out of this one's flags.
    const main = await mainFileFor(system, paths[0]!, newReader());
    const program = await withCompanions(system, reader, await requireSource(reader, main.path), paths[0]);
    refuseUndecided(system, program);
    return { ...program, reader };
  }
  const units: Unit[] = [];
  for (const path of paths)
    if (!HEADER_FILE.test(path)) units.push(await reader.unitOf(await requireSource(reader, path)));
  if (units.length === 0) onlyProgram(system, [], paths.join(", "));
  return { reader, units, contests: [] };
}
