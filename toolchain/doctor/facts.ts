// Asks the machine everything at once, so that a tool that hangs holds up none of the others.
import { findCudnn, type Cudnn } from "../find/cudnn";
import { diagnoseDriver, type DriverDiagnosis } from "../find/driver-diagnosis";
import { queryCudaCeiling, queryGpus, visibleGpus } from "../find/gpus";
import { describeHost, type Host } from "../find/host";
import type { CompilerSearch } from "../find/host-compiler";
import { findHostCompiler } from "../find/toolchain";
import { findToolkits, type ToolkitSearch } from "../find/toolkits";
import type { Gpu, GpuQuery, ToolchainChoice, Toolkit } from "../find/types";
import { isAtLeast } from "../find/versions";
import { examineFrameworks, type Frameworks } from "../python/frameworks";
import { probe } from "../system/probe";
import { findFile, findProgram, isFile } from "../system/search";
import type { System } from "../system/system";
import type { VariableEntry } from "./report";
import { readVariables } from "./variables";

export interface Facts {
  readonly system: System;
  readonly host: Host;
  readonly choice: ToolchainChoice;
  readonly query: GpuQuery;
  /** Set when the query failed. */
  readonly diagnosis?: DriverDiagnosis;
  readonly ceiling?: string;
  /** Those that a program will see. */
  readonly gpus: readonly Gpu[];
  readonly search: ToolkitSearch;
  readonly toolkit?: Toolkit;
  readonly lacksRuntimeHeader: boolean;
  readonly compilers: CompilerSearch;
  /** The version of glibc, when it is one that the toolkit's headers clash with. */
  readonly clashingGlibc?: string;
  readonly cudnn?: Cudnn;
  readonly frameworks: Frameworks;
  readonly variables: readonly VariableEntry[];
}

/** glibc 2.41 declares cospi and its kin with noexcept; toolkits before 13 do not, unless a packager has mended them. */
async function clashingGlibc(system: System, toolkit: Toolkit): Promise<string | undefined> {
  if (system.platform !== "linux" || isAtLeast(toolkit.version, "13.0")) return undefined;
  const getconf = await findProgram(system, "getconf");
  const version = getconf && /glibc (\d+\.\d+)/.exec((await probe(system, getconf, ["GNU_LIBC_VERSION"])).stdout)?.[1];
  if (!version || !isAtLeast(version, "2.41")) return undefined;
  const header = await findFile(system, toolkit.includeFolders, "crt/math_functions.h");
  return /\bcospi\(double x\)\s*[^\s;]/.test((header && (await system.files.readText(header))) ?? "")
    ? undefined
    : version;
}

/** Behind a wrapper that could not be seen through, the headers may be anywhere. */
async function lacksRuntimeHeader(system: System, toolkit: Toolkit): Promise<boolean> {
  const isLayoutKnown = await isFile(system, system.path.join(toolkit.root, "bin", "nvcc.profile"));
  return isLayoutKnown && !(await findFile(system, toolkit.includeFolders, "cuda_runtime.h"));
}

async function softwareFacts(
  system: System,
  choice: ToolchainChoice,
): Promise<Omit<Facts, "system" | "host" | "choice" | "query" | "gpus" | "frameworks">> {
  const search = await findToolkits(system, choice);
  const toolkit = search.selected;
  const [compilers, variables, cudnn, glibc, lacksHeader] = await Promise.all([
    findHostCompiler(system, toolkit, choice),
    readVariables(system, search),
    toolkit && findCudnn(system, toolkit),
    toolkit && clashingGlibc(system, toolkit),
    toolkit && lacksRuntimeHeader(system, toolkit),
  ]);
  return {
    search,
    toolkit,
    compilers,
    variables,
    cudnn,
    clashingGlibc: glibc,
    lacksRuntimeHeader: lacksHeader ?? false,
  };
}

export async function gatherFacts(system: System, choice: ToolchainChoice): Promise<Facts> {
  const [host, query, ceiling, software, frameworks] = await Promise.all([
    describeHost(system),
    queryGpus(system),
    queryCudaCeiling(system),
    softwareFacts(system, choice),
    examineFrameworks(system, choice),
  ]);
  const common = { system, host, choice, query, frameworks, ...software };
  return query.kind === "ok"
    ? { ...common, ceiling, gpus: visibleGpus(system, query.gpus, choice.gpu) }
    : { ...common, diagnosis: await diagnoseDriver(system, host, query.problem), gpus: [] };
}
