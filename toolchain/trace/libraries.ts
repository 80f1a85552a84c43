// Compiles the libraries in toolchain/tracer on first use, and keeps them in the cache.
import type { HostCompiler } from "../find/host-compiler";
import type { Cupti, Toolkit } from "../find/types";
import type { Unavailable } from "../report/types";
import { findFile, isFile } from "../system/search";
import { digest } from "../system/stored";
import type { System } from "../system/system";

export type TracerKit = Pick<Toolkit, "fullVersion" | "includeFolders" | "cupti">;

export interface LibraryRequest {
  readonly packageRoot: string;
  /** The toolkit, or the parts of one that came with a framework. */
  readonly toolkit: TracerKit;
  readonly compiler: HostCompiler;
  readonly signal?: AbortSignal;
  /** Called when the library is not in the cache yet. */
  readonly onCompile?: () => void;
}

const COMPILE_TIMEOUT_MS = 180_000;
const DETAIL_LINES = 12;

export function tracerArguments(
  { kind }: Pick<HostCompiler, "kind">,
  toolkit: Pick<Toolkit, "includeFolders">,
  cupti: Cupti,
): string[] {
  // Naming /usr/include breaks the C++ library's #include_next.
  const includes = [...new Set([cupti.includeFolder, ...toolkit.includeFolders])].filter(
    (folder) => folder !== "/usr/include",
  );
  if (kind === "msvc")
    return [
      ...["/nologo", "/std:c++17", "/O2", "/EHsc", "/MT", "/LD", "/D_CRT_SECURE_NO_WARNINGS"],
      ...includes.map((folder) => `/I${folder}`),
      ...["/link", `/LIBPATH:${cupti.libraryFolder}`, cupti.libraryFile, "dbghelp.lib"],
    ];
  return [
    ...["-std=c++17", "-O2", "-shared", "-fPIC", "-pthread", "-fvisibility=hidden"],
    ...includes.map((folder) => `-I${folder}`),
    ...[
      `-L${cupti.libraryFolder}`,
      "-Xlinker",
      "-rpath",
      "-Xlinker",
      cupti.libraryFolder,
      `-l:${cupti.libraryFile}`,
      "-ldl",
    ],
    // NVTX unloads a tool that declines, but the tracer's thread and handlers would still need it.
    "-Wl,-z,nodelete",
  ];
}

async function compile(
  system: System,
  request: LibraryRequest,
  source: string,
  name: string,
  flags: readonly string[],
): Promise<string | Unavailable> {
  const { path, files } = system;
  const { packageRoot, toolkit, compiler, signal } = request;
  const sourceFolder = path.join(packageRoot, "toolchain", "tracer");
  const sources = await Promise.all(
    (await files.list(sourceFolder)).map((file) => files.readText(path.join(sourceFolder, file))),
  );
  const key = digest(JSON.stringify([sources, flags, toolkit.fullVersion, compiler.path, compiler.version]));
  const fileName = system.platform === "windows" ? `${name}.dll` : `lib${name}.so`;
  const library = path.join(system.cacheFolder, "tracer", key, fileName);
  if (await isFile(system, library)) return library;

  request.onCompile?.();
  const scratch = await files.makeUniqueFolder(path.join(system.tempFolder, "warpwise-"));
  try {
    const output = compiler.kind === "msvc" ? [`/Fe${fileName}`] : ["-o", fileName];
    const result = await system.run({
      file: compiler.path,
      args: [path.join(sourceFolder, source), ...output, ...flags],
      cwd: scratch,
      env: compiler.env,
      encoding: compiler.outputEncoding,
      timeoutMs: COMPILE_TIMEOUT_MS,
      signal,
    });
    if (result.exitCode !== 0) {
      const detail = (result.output || result.stderr).trim().split(/\r?\n/).slice(0, DETAIL_LINES).join("\n");
      return { cause: "tracer-build-failed", detail };
    }
    // Another run may have put the same library there meanwhile, and Windows will not replace one that is loaded.
    if (!(await isFile(system, library))) await files.copy(path.join(scratch, fileName), library);
    return library;
  } catch (error) {
    return { cause: "tracer-build-failed", detail: (error as Error).message };
  } finally {
    await files.remove(scratch);
  }
}

/** The library's path, or why there is none. */
export async function tracerLibrary(system: System, request: LibraryRequest): Promise<string | Unavailable> {
  const { toolkit, compiler, packageRoot } = request;
  if (!toolkit.cupti) return { cause: "no-cupti" };
  const isWhole = await findFile(system, toolkit.includeFolders, "crt/host_defines.h");
  const standIn = isWhole ? [] : [system.path.join(packageRoot, "toolchain", "tracer", "stand-in")];
  const flags = tracerArguments(compiler, { includeFolders: [...toolkit.includeFolders, ...standIn] }, toolkit.cupti);
  return compile(system, request, "tracer.cpp", "warpwise-tracer", flags);
}

export function functionTimerLibrary(system: System, request: LibraryRequest): Promise<string | Unavailable> {
  return compile(system, request, "function_timer.cpp", "warpwise-timer", [
    "-std=c++17",
    "-O2",
    "-shared",
    "-fPIC",
    "-pthread",
  ]);
}
