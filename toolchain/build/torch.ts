// What a file needs that includes PyTorch's headers. They belong to the chosen Python.
import * as l10n from "@vscode/l10n";
import type { Explanation } from "../find/types";
import { inspectPython, type Installation } from "../python/installation";
import { chooseAnotherPython, explainMissingPython, findPython, SCRIPT_FILE } from "../python/interpreter";
import { entriesMatching, findFile, isFile } from "../system/search";
import { commandLine } from "../system/shell";
import type { System } from "../system/system";
import { definesMain } from "./companions";
import type { Needs } from "./needs";
import { Refusal } from "./refusal";
import { safeStem } from "./safe-names";
import { userSets, type Settings } from "./settings";
import { filesOf, type Unit } from "./sources";
import type { Target } from "./target";

export type TorchNeeds = Pick<Needs, "flags" | "libraries" | "includeFolders" | "libraryFolders" | "notes">;

const TORCH_HEADER = /^(?:torch|ATen|c10)\//;
/** As torch.utils.cpp_extension sets them, so that what compiles here compiles there. */
const EXTENSION_FLAGS = [
  "--expt-relaxed-constexpr",
  ...["HALF_OPERATORS", "HALF_CONVERSIONS", "BFLOAT16_CONVERSIONS", "HALF2_OPERATORS"].map(
    (name) => `-D__CUDA_NO_${name}__`,
  ),
  "-DTORCH_API_INCLUDE_EXTENSION_H",
];

/** One build asks several times. */
const installations = new WeakMap<Settings, Promise<Installation | undefined>>();

function torchHeaderOf(units: readonly Unit[]): string | undefined {
  return filesOf(units)
    .flatMap((file) => file.outline.includes)
    .find(({ name }) => TORCH_HEADER.test(name))?.name;
}

/** Python loads it, so it has no main and is not linked. */
export function isExtension(units: readonly Unit[]): boolean {
  return torchHeaderOf(units) !== undefined && !filesOf(units).some(definesMain);
}

/** The script beside an extension's file that names it, other than the one that installs it. */
export async function scriptLoading(system: System, file: string): Promise<string | undefined> {
  const { path } = system;
  for (const script of (await entriesMatching(system, path.dirname(file), SCRIPT_FILE)).reverse())
    if (path.basename(script) !== "setup.py" && (await system.files.readText(script))?.includes(path.basename(file)))
      return script;
  return undefined;
}

export async function refuseToRun(system: System, file: string): Promise<never> {
  const script = await scriptLoading(system, file);
  throw new Refusal({
    cause: l10n.t("{0} is a PyTorch extension, and has no main to run.", system.path.basename(file)),
    cure: l10n.t("Run the Python script that loads it."),
    command: script && commandLine(system.platform, "warpwise", ["run", script]),
  });
}

async function installationFor(system: System, { python, cwd }: Settings): Promise<Installation | undefined> {
  const interpreter = await findPython(system, { python });
  if (!interpreter && python) throw new Refusal(explainMissingPython({ python }));
  return interpreter ? inspectPython(system, interpreter, { cwd }) : undefined;
}

/** Where the compiler then says that a header of PyTorch's is missing. */
export function explainMissingTorch(header: string): Explanation {
  if (header === "Python.h")
    return {
      cause: l10n.t("A PyTorch extension needs Python's own headers, and this Python has none."),
      cure: l10n.t("Install them. Debian and Ubuntu call the package python3-dev, and Fedora python3-devel."),
    };
  return {
    cause: l10n.t("This header is PyTorch's, and the Python in use has no PyTorch that holds it."),
    cure: chooseAnotherPython(),
  };
}

/** Nothing where the user's own include folders hold PyTorch, or it is not to be found: the include may be off. */
export async function torchNeeds(
  system: System,
  units: readonly Unit[],
  settings: Settings,
  { compiler }: Target,
): Promise<TorchNeeds | undefined> {
  const { path } = system;
  const header = torchHeaderOf(units);
  if (!header || (await findFile(system, settings.includeFolders, header))) return undefined;
  if (!installations.has(settings)) installations.set(settings, installationFor(system, settings));
  const installation = await installations.get(settings);
  if (!installation?.torch) return undefined;

  const { folder, version, cuda } = installation.torch;
  const include = path.join(folder, "include");
  const cmake = (await system.files.readText(path.join(folder, "share", "cmake", "Torch", "TorchConfig.cmake"))) ?? "";
  const builder = (await system.files.readText(path.join(folder, "utils", "cpp_extension.py"))) ?? "";
  const standard = /'(-std=c\+\+\d\d)'\]/.exec(builder)?.[1] ?? "-std=c++17";
  const isConfigured = await isFile(system, path.join(include, "c10", "cuda", "impl", "cuda_cmake_macros.h"));
  const isNamed = settings.defines.some((define) => define.startsWith("TORCH_EXTENSION_NAME="));
  const isLinked = !isExtension(units);
  const ofHost = compiler.kind === "msvc" ? ["-Xcompiler=/MD,/EHsc"] : isLinked ? ["-Xlinker=--no-as-needed"] : [];
  return {
    flags: [
      ...(userSets(settings, "standard") ? [] : [standard]),
      ...EXTENSION_FLAGS,
      ...(isNamed ? [] : [`-DTORCH_EXTENSION_NAME=_${safeStem(system, units[0]!.source.path).replace(/\W/g, "_")}`]),
      // A build for the CPU has the CUDA headers, less the one that CMake writes.
      ...(isConfigured ? [] : ["-DC10_CUDA_NO_CMAKE_CONFIGURE_FILE"]),
      ...(/-D_GLIBCXX_USE_CXX11_ABI=\d/.exec(cmake) ?? []),
      ...ofHost,
    ],
    includeFolders: [include, path.join(include, "torch", "csrc", "api", "include"), installation.includeFolder],
    libraries: isLinked ? ["torch", "torch_cpu", "c10", ...(cuda ? ["torch_cuda", "c10_cuda"] : [])] : [],
    libraryFolders: isLinked ? [path.join(folder, "lib")] : [],
    notes: [l10n.t("Took the headers of PyTorch {0} from {1}.", version, installation.interpreter)],
  };
}
