// What Warpwise tells CMake. It fills in what the project leaves open, and adds to its flags without replacing any.
import { conformanceFlags, KEEP_FRAMES } from "./commands";
import type { Preset } from "./cmake-presets";
import type { ProjectContext } from "./project-targets";

const HOOK = "CMAKE_PROJECT_INCLUDE_BEFORE";
const TOOLCHAIN_FILE = "CMAKE_TOOLCHAIN_FILE";

/** The variables, of CMake or of the environment, by which a preset settles the same thing. */
const ALSO_SETTLED_BY: Readonly<Record<string, readonly string[]>> = {
  CMAKE_CUDA_COMPILER: ["CUDACXX"],
  CMAKE_CUDA_ARCHITECTURES: ["CUDAARCHS"],
  CMAKE_CUDA_HOST_COMPILER: ["CUDAHOSTCXX", TOOLCHAIN_FILE],
  CMAKE_CXX_COMPILER: ["CXX", TOOLCHAIN_FILE],
  CMAKE_C_COMPILER: ["CC", TOOLCHAIN_FILE],
};

function presetSets(preset: Preset | undefined, name: string): boolean {
  const settled = { ...preset?.environment, ...preset?.variables };
  return [name, ...(ALSO_SETTLED_BY[name] ?? [])].some((each) => each in settled);
}

export function configurationOf({ settings }: ProjectContext, preset: Preset | undefined): string {
  return settings.profile === "debug" ? "Debug" : (preset?.variables.CMAKE_BUILD_TYPE ?? "Release");
}

/** What the user asked for wins over a preset, and a preset over Warpwise's own choices. */
export function cacheVariables(context: ProjectContext, preset: Preset | undefined, script: string): string[] {
  const { system, settings, options, target } = context;
  const { toolkit, compiler, architectures } = target;
  const asCmakePath = (path: string): string => path.replaceAll(system.path.sep, "/");
  const numbers = architectures.map((each) => each.replace(/^sm_/, "").replace(/^compute_(.*)/, "$1-virtual"));
  const choices: [name: string, value: string, wasAskedFor: unknown][] = [
    ["CMAKE_CUDA_COMPILER", asCmakePath(toolkit.nvcc), options.toolkit],
    ["CMAKE_CUDA_ARCHITECTURES", numbers.join(";"), options.arch],
    ["CMAKE_CXX_COMPILER", compiler.kind === "msvc" ? "cl" : compiler.path, options.hostCompiler],
    compiler.kind === "msvc"
      ? ["CMAKE_C_COMPILER", "cl", options.hostCompiler]
      : ["CMAKE_CUDA_HOST_COMPILER", compiler.path, options.hostCompiler],
  ];
  const variables: Record<string, string | undefined> = {
    CMAKE_BUILD_TYPE: configurationOf(context, preset),
    ...Object.fromEntries(
      choices.flatMap(([name, value, wasAskedFor]) =>
        wasAskedFor || !presetSets(preset, name) ? [[name, value]] : [],
      ),
    ),
    [HOOK]: asCmakePath(script),
    WARPWISE_PRESET_INCLUDE: preset?.variables[HOOK],
    ...settings.cmakeVariables,
  };
  return Object.entries(variables).flatMap(([name, value]) => (value ? [`-D${name}=${value}`] : []));
}

/** Runs before project(). Host code gets line information too, so that a failure in a .cpp file has its place. */
export function flagsScript({ settings, target }: ProjectContext, preset: Preset | undefined): string {
  const isMsvc = target.compiler.kind === "msvc";
  const isRelease = settings.profile === "release";
  // nvcc warns of -lineinfo beside -G, which a project may have made an error.
  const hasDeviceDebug = Object.values(preset?.variables ?? {}).some((value) => /(?:^|\s)-G(?:\s|$)/.test(value));
  const forHost = [...conformanceFlags(target), ...(isRelease && !isMsvc ? [KEEP_FRAMES] : [])];
  const forCuda = [
    isMsvc ? "-Xcompiler=/Zi" : "-g",
    ...(hasDeviceDebug ? [] : [isRelease ? "-lineinfo" : "-G"]),
    ...forHost.map((flag) => `-Xcompiler=${flag}`),
  ];
  const option = (language: string, flags: readonly string[]): string =>
    `add_compile_options("$<$<COMPILE_LANGUAGE:${language}>:${flags.join(";")}>")`;
  return [
    "foreach(file IN LISTS WARPWISE_PRESET_INCLUDE)",
    '  include("${file}")',
    "endforeach()",
    option("CUDA", forCuda),
    option("C,CXX", [isMsvc ? "/Zi" : "-g", ...forHost]),
    ...(isMsvc ? ['add_link_options("$<HOST_LINK:/DEBUG>")'] : []),
    "",
  ].join("\n");
}
