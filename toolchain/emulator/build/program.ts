// Builds a program for the emulator: the ordinary build, with plain PTX in it and the runtime left to be loaded.
import { build, projectFor } from "../../build/build";
import type { BuildRequest, BuildResult, Project } from "../../build/types";
import { variable, withVariables } from "../../system/environment";
import type { System } from "../../system/system";
import { splitArchitecture, USUAL_ARCHITECTURE } from "./architecture";
import { buildFromRecipe } from "./make";

/** Optimised PTX hides some faults and invents others. nvcc's help does not list -Xcicc, so -G stands behind it. */
const UNOPTIMISED = { quick: ["-Xcicc", "-O0"], documented: ["-G"] };
const UNCOMPRESSED = "-Xfatbin=-compress=false";
/** Flags of the user's that would undo ours. */
const OVERRULED = /^(?:--?cudart|--?compress-mode|-dlto|--dlink-time-opt|--?dopt)(?:=|$)/;
const OVERRULED_WITH_VALUE = /^--?(?:cudart|compress-mode|dopt)$/;

function buildSources(system: System, request: BuildRequest, deviceFlags: readonly string[]): Promise<BuildResult> {
  const { arch, flags } = splitArchitecture(request.flags ?? [], request.arch);
  const own = flags.filter(
    (flag, index) => !OVERRULED.test(flag) && !OVERRULED_WITH_VALUE.test(flags[index - 1] ?? ""),
  );
  const isDebug = request.profile === "debug" || own.includes("-G");
  return build(system, {
    ...request,
    arch,
    flags: [...own, ...(isDebug ? [] : deviceFlags), UNCOMPRESSED, "--cudart=shared"],
  });
}

function buildWithCmake(
  system: System,
  request: BuildRequest,
  deviceFlags: readonly string[],
  packageRoot: string,
): Promise<BuildResult> {
  const { arch } = splitArchitecture([], request.arch);
  const script = system.path.join(packageRoot, "toolchain", "emulator", "build", "emulator.cmake");
  // By the environment, they reach every nvcc that the project starts, whatever flags it sets.
  const appended = [
    variable(system, "NVCC_APPEND_FLAGS") ?? [],
    request.profile === "debug" ? [] : ["-lineinfo", ...deviceFlags],
    UNCOMPRESSED,
  ];
  const env = withVariables(system, system.env, { NVCC_APPEND_FLAGS: appended.flat().join(" ") });
  const cmakeVariables = {
    ...request.cmakeVariables,
    CMAKE_PROJECT_INCLUDE: script.replaceAll(system.path.sep, "/"),
    WARPWISE_ARCHITECTURE: String(USUAL_ARCHITECTURE),
    // For a project that still uses FindCUDA.
    CUDA_USE_STATIC_CUDA_RUNTIME: "OFF",
  };
  return build({ ...system, env }, { ...request, arch, cmakeVariables });
}

async function projectOf(system: System, request: BuildRequest): Promise<Project | undefined> {
  const paths = request.files.map((file) => system.path.resolve(system.cwd, request.cwd ?? "", file));
  // The build will refuse the same, in its own words.
  return projectFor(system, request, paths).catch(() => undefined);
}

export async function buildForEmulator(
  system: System,
  request: BuildRequest,
  packageRoot: string,
): Promise<BuildResult> {
  const project = await projectOf(system, request);
  const attempt = (deviceFlags: readonly string[]): Promise<BuildResult> => {
    if (project?.kind === "cmake") return buildWithCmake(system, { ...request, project }, deviceFlags, packageRoot);
    const fromSources = (sources: BuildRequest): Promise<BuildResult> => buildSources(system, sources, deviceFlags);
    return project ? buildFromRecipe(system, request, project, fromSources) : fromSources(request);
  };
  const result = await attempt(UNOPTIMISED.quick);
  return result.status === "failed" && /Unknown option '-?Xcicc'/.test(result.output)
    ? attempt(UNOPTIMISED.documented)
    : result;
}
