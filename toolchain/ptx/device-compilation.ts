// Compiles one file's GPU code, through the cache. One compilation serves the figures and both listings.
import { entryFolder, lookUp, prune, store } from "../build/cache";
import { commonFlags, sourceFlags } from "../build/commands";
import { compile, readerFor } from "../build/compile";
import { createJournal, UNATTENDED_LIMITS } from "../build/journal";
import { makePlan, type Plan } from "../build/plan";
import { requireSource } from "../build/program";
import { safeStem } from "../build/safe-names";
import { readSettings, withProjectSettings } from "../build/settings";
import type { Source } from "../build/sources";
import { resolveTarget, type Target } from "../build/target";
import type { BuildDiagnostic } from "../build/types";
import { entriesMatching } from "../system/search";
import type { System } from "../system/system";
import type { DeviceCodeRequest } from "./types";

export interface DeviceCode {
  readonly ptxasReport: string;
  readonly ptx: string;
  /** In base 64. Empty when the build was for PTX alone. */
  readonly cubin: string;
  /** Pairs of a name in the debug information and the user's file that it stands for. */
  readonly aliases: readonly (readonly [string, string])[];
}

/** `source` is the file or the header that was asked about. */
export type DeviceCompilation =
  | { readonly source: Source; readonly target: Target; readonly code: DeviceCode }
  | { readonly diagnostics: readonly BuildDiagnostic[] };

const ENTRIES_KEPT = 100;

async function readKept(system: System, plan: Plan, ptxasReport: string): Promise<DeviceCode> {
  const arch = /for 'sm_(\w+)'/.exec(ptxasReport)?.[1];
  const kept = async (extension: string): Promise<Buffer> => {
    const files = await entriesMatching(system, plan.folder, new RegExp(`\\.${extension}$`));
    const file = files.find((each) => each.endsWith(`_${arch}.${extension}`)) ?? files[0];
    return Buffer.from((file && (await system.files.readBytes(file))) || []);
  };
  return {
    ptxasReport,
    ptx: (await kept("ptx")).toString(),
    cubin: (await kept("cubin")).toString("base64"),
    aliases: [...plan.staging.aliases],
  };
}

export async function compileDeviceCode(system: System, request: DeviceCodeRequest): Promise<DeviceCompilation> {
  const { path } = system;
  const given = readSettings(system, request);
  const file = path.resolve(given.cwd, request.file);
  const settings = withProjectSettings(given, file);
  const resolved = await resolveTarget(system, request, settings);
  const target = { ...resolved, architectures: resolved.architectures.slice(0, 1) };
  const startedMs = Date.now();
  const reader = readerFor(system, settings, target, request.texts);
  const units = [await reader.unitOf(await requireSource(reader, file))];
  const source = await requireSource(reader, path.resolve(given.cwd, request.header ?? file));
  const reading = { system, settings, target, reader, units };
  const entry = entryFolder(system, "device-code", safeStem(system, file), settings, target, file);
  const stored = await lookUp<DeviceCode>(entry, reading);
  if (stored) return { source, target, code: stored };

  const plan = await makePlan(reading, entry);
  const { folder } = plan;
  try {
    const dependencyFiles = [path.join(folder, "headers.d")];
    const journal = createJournal(system, request, UNATTENDED_LIMITS);
    const compilation = await compile(plan, journal, async (needs) => {
      const input = sourceFlags(plan, units[0]!, dependencyFiles[0]!, true);
      const outputs = [
        "-fatbin",
        "-Xptxas=-v",
        "--keep",
        "--keep-dir",
        folder,
        "-o",
        path.join(folder, "device.fatbin"),
      ];
      return { steps: [[[...(await commonFlags(plan, needs)), ...input, ...outputs]]], dependencyFiles };
    });
    if (!compilation.succeeded) return { diagnostics: compilation.diagnostics };
    const code = await readKept(system, plan, compilation.output);
    await store(entry, { plan, compilation, startedMs }, code);
    return { source, target, code };
  } finally {
    await system.files.remove(folder);
    await prune(system, entry, ENTRIES_KEPT);
  }
}
