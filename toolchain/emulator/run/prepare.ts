// All that must be compiled before a built program can start on the CPU, and the environment in which it does.
import * as l10n from "@vscode/l10n";
import { availableParallelism, totalmem } from "node:os";
import { stampOf } from "../../build/inputs";
import { resolveToolchain } from "../../find/toolchain";
import type { Job } from "../../run/job";
import { choiceOf } from "../../run/prepare";
import { NotStarted } from "../../run/start";
import { withVariables } from "../../system/environment";
import { findFile } from "../../system/search";
import type { Environment } from "../../system/system";
import { USUAL_ARCHITECTURE } from "../build/architecture";
import { fatBinariesIn } from "../build/fat-binaries";
import { programFiles, type Imports } from "../build/imports";
import { inTurns, type Workshop } from "../build/libraries";
import { makeRuntime, sourcesKey } from "../build/runtime";
import { makeStandIns, withLibrariesFirst } from "../build/stand-ins";
import { translationsOf, type Translation } from "../build/translations";

export interface Prepared {
  readonly env: Environment;
  readonly translations: readonly Translation[];
}

const MIB = 1 << 20;
/** The checks keep up to 8 bytes for each byte that a kernel uses. */
const SHARE_OF_MEMORY = 8;
const MOST_USUAL_LIMIT = 4096 * MIB;

export function memoryLimitOf({ request }: Job): number {
  const machine = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return request.memoryLimitBytes ?? Math.min(MOST_USUAL_LIMIT, Math.floor(machine / SHARE_OF_MEMORY / MIB) * MIB);
}

async function workshopFor({ system, request }: Job, signal: AbortSignal): Promise<Workshop> {
  const toolchain = await resolveToolchain(system, choiceOf(request));
  if (toolchain.kind === "missing") throw new NotStarted(toolchain.explanation);
  const { toolkit, compiler } = toolchain;
  return {
    system,
    toolkit,
    compiler,
    signal,
    sourceFolder: system.path.join(request.packageRoot, "toolchain", "emulator"),
  };
}

/** The translator is part of these bundles. */
async function translatorStamp({ system, request }: Job): Promise<string> {
  const bundles = ["program.cjs", "extension.cjs"].map((name) => system.path.join(request.packageRoot, "dist", name));
  return (await Promise.all(bundles.map((file) => stampOf(system, file)))).join();
}

/** The toolkit's own runtime, which the emulator asks for the names of errors. */
async function realRuntime({ system, toolkit }: Workshop, imports: readonly Imports[]): Promise<string | undefined> {
  const name = imports.flatMap(({ libraries }) => libraries).find((each) => /^(?:lib)?cudart/i.test(each));
  const binaries = ["bin", "bin/x64"].map((folder) => system.path.join(toolkit.root, folder));
  return name && findFile(system, [...toolkit.libraryFolders, ...binaries], name);
}

export async function prepareEmulation(job: Job, signal: AbortSignal): Promise<Prepared> {
  const { system, request, folder } = job;
  const workshop = await workshopFor(job, signal);
  const [files, key, stamp] = await Promise.all([
    programFiles(workshop, job.executable, job.env),
    sourcesKey(workshop),
    translatorStamp(job),
  ]);
  const translations: Translation[] = [];
  for (const [file, { functions }] of files) {
    const own = translationsOf(
      workshop,
      key + stamp,
      fatBinariesIn((await system.files.readBytes(file)) ?? new Uint8Array()),
    );
    if (own.length > 0 && !functions.includes("__cudaRegisterFatBinary"))
      throw new NotStarted({
        cause: l10n.t("{0} holds its own copy of the CUDA runtime, which the emulator cannot stand in for.", file),
        cure: l10n.t("Link cudart in place of cudart_static."),
      });
    translations.push(...own);
  }

  const imports = [...files.values()];
  let isAnnounced = false;
  const announce = (): void => {
    if (!isAnnounced) request.onProgress?.({ kind: "translating" });
    isAnnounced = true;
  };
  const [runtime, standIns] = await Promise.all([
    makeRuntime(workshop, key, () => request.onProgress?.({ kind: "preparing-emulator" })),
    makeStandIns(workshop, imports),
    inTurns(translations, (translation) => translation.makeWhole(announce)),
  ]);
  for (const translation of translations)
    for (const { id } of translation.binaries)
      await system.files.write(system.path.join(folder, `${id}.binary`), translation.folder);

  const architectures = translations.flatMap(({ binaries }) => binaries).map(({ architecture }) => architecture);
  const env = withVariables(system, withLibrariesFirst(workshop, job.env, [runtime, standIns]), {
    WARPWISE_EMULATOR_FOLDER: folder,
    WARPWISE_EMULATOR_MEMORY: String(memoryLimitOf(job)),
    // C++'s own count takes in the cores that a scheduler or `taskset` keeps the program off.
    WARPWISE_EMULATOR_CORES: String(availableParallelism()),
    WARPWISE_EMULATOR_ARCHITECTURE: String(architectures.length > 0 ? Math.max(...architectures) : USUAL_ARCHITECTURE),
    WARPWISE_EMULATOR_CUDART: await realRuntime(workshop, imports),
  });
  return { env, translations };
}
