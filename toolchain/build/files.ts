// Builds source files with nvcc, through the cache.
import * as l10n from "@vscode/l10n";
import { isFile, isFolder } from "../system/search";
import type { System } from "../system/system";
import { entryFolder, lookUp, prune, store } from "./cache";
import type { Contest } from "./companions";
import { stampOf } from "./inputs";
import { executableSteps } from "./commands";
import { compile, readerFor, type Compilation } from "./compile";
import { LINK_INPUT } from "./file-kinds";
import type { Journal } from "./journal";
import type { Outcome, Product } from "./outcome";
import { makePlan, type Plan, type Reading } from "./plan";
import { readProgram } from "./program";
import { safeStem } from "./safe-names";
import { withProjectSettings, type Settings } from "./settings";
import { filesOf, type Source } from "./sources";
import type { Target } from "./target";
import { isExtension, refuseToRun } from "./torch";
import type { BuildRequest } from "./types";

interface Stored extends Omit<Outcome, "product"> {
  readonly product: Product;
  readonly executableStamp: string;
}

const ENTRIES_KEPT = 100;

export async function buildFiles(
  system: System,
  paths: readonly string[],
  given: Settings,
  target: Target,
  journal: Journal,
  { rebuild, texts, isToRun }: Pick<BuildRequest, "rebuild" | "texts" | "isToRun">,
): Promise<Outcome> {
  const { path } = system;
  const startedMs = Date.now();
  // A folder takes the settings of the files in it.
  const settings = withProjectSettings(
    given,
    (await isFolder(system, paths[0]!)) ? path.join(paths[0]!, "*.cu") : paths[0]!,
  );
  const all = [...new Set([...paths, ...settings.inputs])];
  const linkInputs = all.filter((each) => LINK_INPUT.test(each));
  const { reader, units, contests } = await readProgram(
    system,
    all.filter((each) => !LINK_INPUT.test(each)),
    () => readerFor(system, settings, target, texts),
  );
  if (isToRun && isExtension(units)) await refuseToRun(system, paths[0]!);
  const reading = { system, settings, target, reader, units };
  const leftOut = contests.flatMap((contest) => explainContest(reading, contest));
  const entry = entryFolder(system, "builds", safeStem(system, paths[0]!), settings, target, paths);
  const stored = rebuild ? undefined : await lookUp<Stored>(entry, reading);
  if (stored?.product && (await stampOf(system, stored.product.executable)) === stored.executableStamp)
    return { ...stored, notes: [...stored.notes, ...leftOut], product: { ...stored.product, cached: true } };

  const plan = await makePlan(reading, entry);
  const { folder, isInCache } = plan;
  const ending = isExtension(units) ? ".o" : system.platform === "windows" ? ".exe" : "";
  const built = path.join(folder, safeStem(system, units[0]!.source.path) + ending);
  const compilation = await compile(plan, journal, (needs) => executableSteps(plan, needs, linkInputs, built));

  const { output, diagnostics, needs } = compilation;
  const notes = notesFor(plan, compilation, all);
  const log = { commands: journal.commands, output, diagnostics, notes: [...notes, ...leftOut] };
  if (!compilation.succeeded || !(await isFile(system, built))) {
    if (!isInCache || journal.signal?.aborted) await system.files.remove(folder);
    await prune(system, entry, ENTRIES_KEPT);
    return log;
  }
  const executable = isInCache ? built : await moveToCache(system, built, entry);
  const libraryFolders = [...settings.libraryFolders, ...needs.libraryFolders];
  const product = {
    executable,
    cached: false,
    sources: [...new Set([...units.map((unit) => unit.source), ...filesOf(units)])].map((file) => file.path),
    arch: needs.architectures[0],
    libraryFolders,
  };
  const value: Stored = { ...log, notes, product, executableStamp: await stampOf(system, executable) };
  await store(entry, { plan, compilation, linkInputs, startedMs }, value);
  if (executable !== built) await system.files.remove(folder);
  await prune(system, entry, ENTRIES_KEPT);
  return { ...log, product };
}

function explainContest({ system, units }: Reading, { name, rivals, winner }: Contest): string[] {
  const nameOf = ({ path }: Source): string => system.path.basename(path);
  const others = rivals.filter((rival) => !filesOf(units).includes(rival)).map(nameOf);
  return others.length > 0
    ? [l10n.t("Took {0} from {1}, and left out {2}.", name, nameOf(winner!), others.join(", "))]
    : [];
}

/** For a cache whose name nvcc cannot take. If it cannot be written either, the executable stays where it is. */
async function moveToCache(system: System, built: string, entry: string): Promise<string> {
  const { path } = system;
  try {
    const folder = await system.files.makeUniqueFolder(path.join(entry, "build-"));
    for (const file of new Set([built, built.replace(/\.exe$/, ".pdb")]))
      if (await isFile(system, file)) await system.files.copy(file, path.join(folder, path.basename(file)));
    return path.join(folder, path.basename(built));
  } catch {
    return built;
  }
}

function notesFor(
  { system, target, reader, units, staging }: Plan,
  { needs }: Compilation,
  given: readonly string[],
): string[] {
  const added = units.map((unit) => unit.source.path).filter((path) => !given.includes(path));
  const copied = [...staging.copies.keys()].map((file) => system.path.basename(file.path));
  return [
    ...(target.isGuess
      ? [l10n.t("No GPU could be reached, so this is built for {0} and later.", needs.architectures[0]!)]
      : []),
    ...(added.length > 0
      ? [l10n.t("Built with {0}, which the program needs.", added.map((path) => system.path.basename(path)).join(", "))]
      : []),
    ...reader.foundFolders.map((folder) => l10n.t("Found headers in {0}.", folder)),
    ...(copied.length > 0
      ? [l10n.t("Compiled a copy of {0}, because nvcc cannot take a name or an encoding as it is.", copied.join(", "))]
      : []),
    ...needs.notes,
    ...(isExtension(units) ? [l10n.t("This is a PyTorch extension, so it is compiled and not linked.")] : []),
  ];
}
