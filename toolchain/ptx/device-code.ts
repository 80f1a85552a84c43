// What the compiler made of a file's kernels: their registers and memory, their PTX and their machine code.
import * as l10n from "@vscode/l10n";
import { lineText } from "../../server/src/api";
import { explainThrown, Refusal } from "../build/refusal";
import { makeScratchFolder } from "../build/safe-names";
import type { Target } from "../build/target";
import { installComponentCommand } from "../find/cures";
import { majorOf } from "../find/versions";
import { excerpt, probe } from "../system/probe";
import type { System } from "../system/system";
import { symbolsOf } from "../trace/symbols";
import { compileDeviceCode, type DeviceCode, type DeviceCompilation } from "./device-compilation";
import { kernelPlaces, ptxListing, sassListing, type ListedSource } from "./listing";
import { parsePtxasReport } from "./ptxas";
import type { DeviceCodeRequest, DeviceCodeResult, KernelResources, Listing } from "./types";

type Compiled = Extract<DeviceCompilation, { code: DeviceCode }>;

const DISASSEMBLY_LIMIT_MS = 120_000;
const LONGEST_LISTING = 50_000_000;

async function withDeviceCode<Value>(
  system: System,
  request: DeviceCodeRequest,
  read: (compiled: Compiled) => Value | Promise<Value>,
): Promise<DeviceCodeResult<Value>> {
  try {
    const compiled = await compileDeviceCode(system, request);
    if (request.signal?.aborted) return { status: "aborted" };
    if ("diagnostics" in compiled) return { status: "failed", diagnostics: compiled.diagnostics };
    const { ptxasReport, ptx } = compiled.code;
    const arch = parsePtxasReport(ptxasReport).arch ?? /^\.target (\w+)/m.exec(ptx)?.[1] ?? "";
    return { status: "ok", arch, ...(await read(compiled)) };
  } catch (error) {
    return request.signal?.aborted ? { status: "aborted" } : { status: "refused", explanation: explainThrown(error) };
  }
}

function usersFile(system: System, code: DeviceCode, name: string): string {
  return code.aliases.find(([alias]) => alias === name)?.[1] ?? system.path.normalize(name);
}

/** In the order of the source. */
export function kernelResources(
  system: System,
  request: DeviceCodeRequest,
): Promise<DeviceCodeResult<{ kernels: KernelResources[] }>> {
  return withDeviceCode(system, request, async ({ code, target }) => {
    const places = kernelPlaces(code.ptx);
    const reported = parsePtxasReport(code.ptxasReport).kernels;
    const mangled = reported.map(({ mangledName }) => mangledName);
    const { nameOf } = await symbolsOf(system, [], mangled, target.toolkit);
    const kernels = reported.map((kernel) => {
      const place = places.get(kernel.mangledName);
      return {
        ...kernel,
        fullName: nameOf(kernel.mangledName),
        file: place && usersFile(system, code, place.file),
        line: place?.line,
      };
    });
    return {
      kernels: kernels.sort((a, b) => (a.line ?? 0) - (b.line ?? 0) || a.mangledName.localeCompare(b.mangledName)),
    };
  });
}

export function deviceListing(
  system: System,
  request: DeviceCodeRequest,
  language: Listing["language"],
): Promise<DeviceCodeResult<{ listing: Listing }>> {
  return withDeviceCode(system, request, async ({ code, source, target }) => {
    const listed: ListedSource = {
      isNamed: (name) => system.path.relative(usersFile(system, code, name), source.path) === "",
      isHeader: request.header !== undefined,
      lineText: (line) => lineText(source, line),
    };
    return {
      listing:
        language === "ptx"
          ? ptxListing(code.ptx, listed)
          : sassListing(await disassemble(system, code, target, request.signal), listed),
    };
  });
}

async function disassemble(
  system: System,
  code: DeviceCode,
  { toolkit, host }: Target,
  signal?: AbortSignal,
): Promise<string> {
  const { nvdisasm } = toolkit.tools;
  // One from an older toolkit misreads a newer cubin without a word.
  const release = nvdisasm && /release (\d+)/.exec((await probe(system, nvdisasm, ["--version"])).stdout)?.[1];
  if (!nvdisasm || Number(release) < majorOf(toolkit.version))
    throw new Refusal({
      cause: l10n.t("SASS needs the nvdisasm of CUDA {0}, which is not installed.", toolkit.version),
      cure: l10n.t("Add it with the toolkit's installer or package manager."),
      command: installComponentCommand(host, toolkit, "cuda-nvdisasm", "cuda-nvdisasm"),
    });
  if (!code.cubin)
    throw new Refusal({
      cause: l10n.t("This build has PTX only, and no machine code."),
      cure: l10n.t("Set the architecture to a real one, such as sm_90."),
    });

  const folder = await makeScratchFolder(system);
  try {
    const cubin = system.path.join(folder, "device.cubin");
    await system.files.write(cubin, Buffer.from(code.cubin, "base64"));
    const args = ["--print-code", "--print-line-info-inline", cubin];
    const result = await system.run({
      file: nvdisasm,
      args,
      signal,
      timeoutMs: DISASSEMBLY_LIMIT_MS,
      outputLimit: LONGEST_LISTING,
    });
    if (result.exitCode === 0 && !result.truncated) return result.stdout;
    throw new Refusal({
      cause: l10n.t("nvdisasm failed, or its listing is too long: {0}", excerpt(result.stderr) || result.outcome),
      cure: l10n.t("Try a smaller file, or look at the PTX."),
    });
  } finally {
    await system.files.remove(folder);
  }
}
