// The flags and libraries that a program needs, from its text and then from what the compiler says.
import * as l10n from "@vscode/l10n";
import { findCudnn } from "../find/cudnn";
import { foldersThatNvccMisses } from "../find/toolkit-environment";
import { architectureNumber, isAtLeast } from "../find/versions";
import { findFile, versionedLibraries } from "../system/search";
import type { System } from "../system/system";
import { undefinedIn } from "./companions";
import { userSets, type Settings } from "./settings";
import { filesOf, type Source, type Unit } from "./sources";
import { systemHeaderFolders, type Target } from "./target";
import { torchNeeds } from "./torch";

export interface Needs {
  readonly flags: readonly string[];
  readonly architectures: readonly string[];
  readonly libraries: readonly string[];
  /** The file to name for each library that has no plain libNAME.so, as in pip's wheels. */
  readonly libraryFiles: Readonly<Record<string, string>>;
  readonly includeFolders: readonly string[];
  readonly libraryFolders: readonly string[];
  readonly notes: readonly string[];
}

const LIBRARIES_OF_HEADER: ReadonlyMap<string, readonly string[]> = new Map([
  ["cublas.h", ["cublas"]],
  ["cublas_v2.h", ["cublas"]],
  ["cublasXt.h", ["cublas"]],
  ["cublasLt.h", ["cublasLt", "cublas"]],
  ["cufft.h", ["cufft"]],
  ["cufftXt.h", ["cufft"]],
  ["cufftw.h", ["cufftw", "cufft"]],
  ["curand.h", ["curand"]],
  ["cusparse.h", ["cusparse"]],
  ["cusparse_v2.h", ["cusparse"]],
  // cuSOLVER's headers include those of cuBLAS and cuSPARSE, and programs rely on that.
  ["cusolverDn.h", ["cusolver", "cublas"]],
  ["cusolverSp.h", ["cusolver", "cusparse", "cublas"]],
  ["cusolverRf.h", ["cusolver"]],
  ["cusolverMg.h", ["cusolverMg", "cusolver"]],
  ["cudnn.h", ["cudnn"]],
  ["nvrtc.h", ["nvrtc"]],
  ["nvJitLink.h", ["nvJitLink"]],
  ["nvjpeg.h", ["nvjpeg"]],
  ["nccl.h", ["nccl"]],
]);

/** Many programs include cuda.h and call nothing in it; linking the driver would stop them building without one. */
export const DRIVER_FUNCTION =
  /^cu(?:Init$|Device|Ctx|Module|Mem|Launch|Stream|Event|Get|Driver|TensorMap|Library|Kernel|Func|Graph|Link|Occupancy|Pointer|Array)/;
const CPP20_HEADERS = new Set(["concepts", "span", "ranges", "numbers", "bit", "format", "compare", "source_location"]);
const RELOCATABLE = "-rdc=true";

function languageNeeds(
  units: readonly Unit[],
  files: readonly Source[],
  settings: Settings,
  target: Target,
): Map<string, string> {
  const needs = new Map<string, string>();
  const includes = files.flatMap((file) => file.outline.includes);
  const spansFiles =
    units.length > 1 && units.some((unit) => undefinedIn(unit.files).some((entity) => entity.onDevice));
  if ((spansFiles || files.some((file) => file.outline.launchesFromDevice)) && !userSets(settings, "relocatable"))
    needs.set(RELOCATABLE, explainFlag(RELOCATABLE));
  if (files.some((file) => file.outline.hasDeviceLambda))
    needs.set("--extended-lambda", explainFlag("--extended-lambda"));
  if (
    includes.some(({ name, isAngled }) => isAngled && CPP20_HEADERS.has(name)) &&
    isAtLeast(target.toolkit.version, "12.0") &&
    !userSets(settings, "standard")
  )
    needs.set("-std=c++20", explainFlag("-std=c++20"));
  if (includes.some(({ name }) => name === "omp.h") || files.some((file) => file.outline.usesOpenMp))
    needs.set(
      `-Xcompiler=${target.compiler.kind === "msvc" ? "/openmp" : "-fopenmp"}`,
      l10n.t("Turned on OpenMP, which the program uses."),
    );
  return needs;
}

function explainFlag(flag: string): string {
  return flag === RELOCATABLE
    ? l10n.t("Added -rdc=true, because GPU code launches a kernel or uses something from another file.")
    : l10n.t("Added {0}, which the program needs.", flag);
}

/** Files of kernels often start with their project's usual includes. */
function isIdle(header: string, libraries: readonly string[], files: readonly Source[]): boolean {
  const ofLibrary = new RegExp(`^(${libraries.join("|")})`, "i");
  const isUse = (name: string): boolean => ofLibrary.test(name) && !LIBRARIES_OF_HEADER.has(`${name}.h`);
  const isOwn = files.some(({ path }) => path.endsWith(header));
  const hasKernel = files.some(({ text }) => text.includes("__global__"));
  return hasKernel && !isOwn && !files.some(({ outline }) => [...outline.nameCounts.keys()].some(isUse));
}

/** A folder that holds just this header, with nothing in it. */
async function emptyHeader({ path, files, cacheFolder }: System, header: string): Promise<string> {
  const file = path.join(cacheFolder, "empty-headers", path.parse(header).name, header);
  if (!(await files.stat(file))) await files.write(file, "");
  return path.dirname(file);
}

export async function findNeeds(
  system: System,
  units: readonly Unit[],
  settings: Settings,
  target: Target,
): Promise<Needs> {
  const systemFolders = systemHeaderFolders(system, target);
  const files = filesOf(units);
  const language = languageNeeds(units, files, settings, target);
  const torch = await torchNeeds(system, units, settings, target);
  const notes = [...language.values(), ...(torch?.notes ?? [])];
  const headers = new Set(files.flatMap((file) => file.outline.includes.map(({ name }) => name)));
  const cudnn = headers.has("cudnn.h") ? await findCudnn(system, target.toolkit) : undefined;
  const includeFolders = [
    ...(cudnn && !systemFolders.includes(cudnn.includeFolder) ? [cudnn.includeFolder] : []),
    ...(torch?.includeFolders ?? []),
  ];

  const libraries = new Set(torch?.libraries);
  for (const header of headers) {
    const wanted = LIBRARIES_OF_HEADER.get(header);
    if (!wanted) continue;
    if (!(await findFile(system, [...settings.includeFolders, ...includeFolders, ...systemFolders], header))) {
      // One that the program does use may sit in an #if that is off. If not, the compiler will say so.
      if (isIdle(header, wanted, files)) {
        includeFolders.push(await emptyHeader(system, header));
        notes.push(l10n.t("{0} is not installed. The program uses nothing of it, so it was left out.", header));
      }
      continue;
    }
    for (const library of wanted) libraries.add(library);
    notes.push(l10n.t("Linked {0}, because the program includes {1}.", wanted.join(", "), header));
  }
  const driverCall = files
    .flatMap((file) => [...file.outline.nameCounts.keys()])
    .find((name) => DRIVER_FUNCTION.test(name));
  if (driverCall && headers.has("cuda.h") && (await hasDriverLibrary(system, target, settings))) {
    libraries.add("cuda");
    notes.push(l10n.t("Linked the driver API, because the program calls {0}.", driverCall));
  }
  const libraryFolders = [
    ...(cudnn?.libraryFolder ? [cudnn.libraryFolder] : []),
    ...(torch?.libraryFolders ?? []),
    ...foldersThatNvccMisses(system, target.toolkit),
  ];
  return {
    flags: [
      ...language.keys(),
      ...(torch?.flags ?? []).filter((flag) => !(flag.startsWith("-std") && language.has("-std=c++20"))),
    ],
    architectures: target.architectures,
    libraries: [...libraries],
    libraryFiles: await versionedLibraries(system, libraryFolders),
    includeFolders,
    libraryFolders,
    notes,
  };
}

async function hasDriverLibrary(system: System, { toolkit }: Target, settings: Settings): Promise<boolean> {
  if (system.platform === "windows") return true;
  const stubs = toolkit.libraryFolders.map((folder) => `${folder}/stubs`);
  const usual = ["/usr/lib/x86_64-linux-gnu", "/usr/lib/aarch64-linux-gnu", "/usr/lib64", "/usr/lib"];
  return (await findFile(system, [...settings.libraryFolders, ...stubs, ...usual], "libcuda.so")) !== undefined;
}

const FLAG_ASKED_FOR: readonly (readonly [RegExp, string])[] = [
  [/requires --(?:expt-)?extended-lambda/, "--extended-lambda"],
  [/error.*--expt-relaxed-constexpr/, "--expt-relaxed-constexpr"],
  [/requires separate compilation mode|Unresolved extern function/, RELOCATABLE],
  [/requires at least C\+\+ ?17|C\+\+17 or later/, "-std=c++17"],
  [/identifier "(?:concept|requires|consteval|constinit)" is undefined/, "-std=c++20"],
];

/** More needs, if a failed attempt's output names a flag that would cure it. */
export function learnFromFailure(needs: Needs, output: string, settings: Settings, target: Target): Needs | undefined {
  const hasStandard = userSets(settings, "standard") || needs.flags.some((flag) => flag.startsWith("-std"));
  const isOpen = (flag: string): boolean =>
    !needs.flags.includes(flag) &&
    !(flag === RELOCATABLE && userSets(settings, "relocatable")) &&
    !(flag.startsWith("-std") && hasStandard);
  const flag = FLAG_ASKED_FOR.find(([pattern, each]) => isOpen(each) && pattern.test(output))?.[1];
  if (flag) return { ...needs, flags: [...needs.flags, flag], notes: [...needs.notes, explainFlag(flag)] };

  const required = Math.max(
    0,
    ...[...output.matchAll(/requires \.target sm_(\d+) or higher/g)].map((match) => Number(match[1])),
  );
  const newer = target.toolkit.architectures.find((each) => architectureNumber(each) >= required);
  if (!target.isGuess || !newer || required <= architectureNumber(needs.architectures[0]!)) return undefined;
  return {
    ...needs,
    architectures: [newer],
    notes: [...needs.notes, l10n.t("Built for {0}, which the program needs.", newer)],
  };
}
