// `warpwise resources`, `warpwise ptx` and `warpwise sass`, from flags to output and exit status.
import * as l10n from "@vscode/l10n";
import { computeOccupancy, findArchitecture, type Occupancy } from "../server/src/api";
import {
  deviceListing,
  diagnosticsAsText,
  explanationAsText,
  formatBytes,
  formatPercent,
  kernelLabeller,
  kernelResources,
  listingLinesFor,
  listingOfKernels,
  nodeSystem,
  type DeviceCodeRequest,
  type DeviceCodeResult,
  type KernelResources,
  type Listing,
} from "../toolchain/api";
import { buildRequestOf } from "./build";
import type { BuildFlags } from "./build-options";
import { interruptSignal } from "./interrupt";
import { formatTable, printable } from "./terminal";

export interface DeviceCodeFlags extends BuildFlags {
  readonly format: "text" | "json";
  readonly kernel?: string;
  readonly block?: number;
  readonly line?: number;
}

type Figures = KernelResources & { readonly occupancy?: Occupancy };

const system = nodeSystem();

function requestOf(file: string, flags: DeviceCodeFlags): DeviceCodeRequest & { onCommand: undefined } {
  return { ...buildRequestOf([file], flags, interruptSignal()), file, onCommand: undefined };
}

/** Undefined where the file does not compile; that has then been said, and the exit status is 1. */
function compiled<Value>(file: string, result: DeviceCodeResult<Value>): (Value & { arch: string }) | undefined {
  if (result.status === "ok") return result;
  if (result.status === "refused") throw new Error(explanationAsText(result.explanation));
  const lines =
    result.status === "failed"
      ? [...diagnosticsAsText(system, result.diagnostics, [file]), l10n.t("The build failed.")]
      : [l10n.t("The build was stopped.")];
  process.stderr.write(`${lines.join("\n")}\n`);
  process.exitCode = 1;
  return undefined;
}

function kernelsNamed(kernels: readonly KernelResources[], file: string, wanted?: string): readonly KernelResources[] {
  if (wanted === undefined) return kernels;
  const isWanted = (name = ""): boolean => name.replaceAll(" ", "") === wanted.replaceAll(" ", "");
  const named = kernels.filter((each) =>
    [each.name, each.qualifiedName, each.fullName, each.mangledName].some(isWanted),
  );
  if (named.length > 0) return named;
  const names = [...new Set(kernels.map(({ name }) => name))].join(", ");
  throw new Error(
    kernels.length > 0 ? l10n.t("{0} has no kernel '{1}'. It has: {2}.", file, wanted, names) : noKernels(file),
  );
}

function noKernels(file: string): string {
  return l10n.t("No kernel of {0} was compiled. A template is compiled only where it is instantiated.", file);
}

function describeOccupancy({ occupancy, limiter }: Occupancy): string {
  const percent = formatPercent(occupancy);
  if (occupancy === 0) return l10n.t("cannot launch");
  if (occupancy === 1) return percent;
  if (limiter === "registers") return l10n.t("{0} (by registers)", percent);
  return limiter === "shared" ? l10n.t("{0} (by shared memory)", percent) : l10n.t("{0} (by block size)", percent);
}

function resourceLines(kernels: readonly Figures[], file: string, arch: string): string[] {
  const nameOf = ({ fullName, qualifiedName }: Figures): string => fullName ?? qualifiedName;
  const labelOf = kernelLabeller(kernels.map(nameOf));
  const own = system.path.resolve(file);
  const rows = kernels.map((kernel) => [
    labelOf(nameOf(kernel)),
    kernel.file === own
      ? String(kernel.line)
      : kernel.file
        ? `${system.path.basename(kernel.file)}:${kernel.line}`
        : "",
    String(kernel.registers),
    ...[kernel.spillStoreBytes, kernel.spillLoadBytes, kernel.stackBytes, kernel.sharedBytes].map(formatBytes),
    kernel.occupancy ? describeOccupancy(kernel.occupancy) : "",
  ]);
  const header = [
    ...[l10n.t("Kernel"), l10n.t("Line"), l10n.t("Registers"), l10n.t("Spill stores"), l10n.t("Spill loads")],
    ...[l10n.t("Stack"), l10n.t("Shared"), kernels[0]?.occupancy ? l10n.t("Occupancy") : ""],
  ];
  return [...formatTable([header, ...rows], [1, 2, 3, 4, 5, 6]), "", l10n.t("From ptxas, for {0}.", arch)];
}

export async function printResources(file: string, flags: DeviceCodeFlags): Promise<void> {
  const result = compiled(file, await kernelResources(system, requestOf(file, flags)));
  if (!result) return;
  const { arch } = result;
  const { block, format, kernel } = flags;
  if (arch && flags.arch?.startsWith("compute_"))
    throw new Error(l10n.t("Set the architecture to a real one, such as sm_90."));
  const architecture = findArchitecture(arch);
  if (block && !architecture) throw new Error(l10n.t("The limits of '{0}' are not known, so leave --block out.", arch));
  const kernels = kernelsNamed(result.kernels, file, kernel).map((each): Figures => ({
    ...each,
    occupancy: block && architecture ? computeOccupancy(architecture, each, block) : undefined,
  }));
  if (format === "json") process.stdout.write(`${JSON.stringify({ arch, kernels }, undefined, 2)}\n`);
  else
    process.stdout.write(
      `${printable(kernels.length > 0 ? resourceLines(kernels, file, arch).join("\n") : noKernels(file))}\n`,
    );
}

export async function printListing(file: string, language: Listing["language"], flags: DeviceCodeFlags): Promise<void> {
  const request = requestOf(file, flags);
  const result = compiled(file, await deviceListing(system, request, language));
  if (!result) return;
  let { listing } = result;
  if (flags.kernel !== undefined) {
    const kernels = compiled(file, await kernelResources(system, request))?.kernels ?? [];
    const names = kernelsNamed(kernels, file, flags.kernel).map(({ mangledName }) => mangledName);
    listing = listingOfKernels(listing, names);
  }
  const all = listing.text.split("\n").map((text, index) => ({ text, line: listing.sourceLines[index] ?? null }));
  const lines = flags.line === undefined ? all : listingLinesFor(listing, flags.line).map((number) => all[number - 1]!);
  if (lines.length === 0)
    throw new Error(
      l10n.t("No code comes from line {0}. It may have been merged with another, or left out.", flags.line!),
    );
  const output =
    flags.format === "json"
      ? JSON.stringify({ arch: result.arch, language, lines })
      : printable(lines.map(({ text }) => text).join("\n"));
  process.stdout.write(`${output}\n`);
}
