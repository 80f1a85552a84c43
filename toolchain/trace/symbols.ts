// Turns the addresses and mangled names of a trace into source lines and readable names.
import { Readable } from "node:stream";
import type { Toolkit } from "../find/types";
import { groupBy } from "../report/statistics";
import type { Site } from "../report/types";
import { findProgram, pathFolders } from "../system/search";
import type { System } from "../system/system";
import { shortName } from "./kernel-names";
import { isForeign } from "./modules";
import { recordsOf, type ProcessRecords, type RecordOf } from "./records";
import { userSite, type SourceFilter, type SourceFrame } from "./sites";

type Frame = RecordOf<"stack">["frames"][number];

export interface Symbols {
  siteOf(frames: readonly Frame[]): Site | undefined;
  readonly nameOf: (kernel: string) => string;
}

const TOOL_TIMEOUT_MS = 20_000;
const TOOL_OUTPUT_LIMIT = 100_000_000;

/** Of `addr2line -a -f -i`: each address, then a name and a place for each function inlined there, innermost first. */
export function parseAddr2line(output: string): Map<number, SourceFrame[]> {
  const byAddress = new Map<number, SourceFrame[]>();
  for (const block of output.split(/^(?=0x[0-9a-f]+\r?$)/m)) {
    const [address, ...lines] = block.trimEnd().split(/\r?\n/);
    const frames: SourceFrame[] = [];
    for (let index = 0; index + 1 < lines.length; index += 2) {
      const place = /^(.*):(\d+)(?: \(discriminator \d+\))?$/.exec(lines[index + 1]!);
      const isNameBorrowed = index === 0 && lines.length > 2 && lines[0] === lines.at(-2);
      frames.push({ function: lines[index], file: place?.[1], line: Number(place?.[2] ?? 0), isNameBorrowed });
    }
    if (address?.startsWith("0x")) byAddress.set(Number(address), frames);
  }
  return byAddress;
}

/** One of GNU's binary tools; conda's compilers bring theirs under a longer name. */
export async function findBinaryTool(system: System, name: string, toolkit?: Toolkit): Promise<string | undefined> {
  const folders = [...pathFolders(system), ...(toolkit ? [system.path.join(toolkit.root, "bin")] : [])];
  const names = [name, `x86_64-conda-linux-gnu-${name}`, `aarch64-conda-linux-gnu-${name}`, `llvm-${name}`];
  return (await Promise.all(names.map((each) => findProgram(system, each, folders)))).find(Boolean);
}

async function filterThrough(system: System, file: string, args: string[], lines: readonly string[]): Promise<string> {
  const stdin = Readable.from([lines.join("\n") + "\n"]);
  // binutils would otherwise ask a server for debug information that it lacks.
  const env = { ...system.env, DEBUGINFOD_URLS: "" };
  return (await system.run({ file, args, stdin, env, timeoutMs: TOOL_TIMEOUT_MS, outputLimit: TOOL_OUTPUT_LIMIT }))
    .stdout;
}

async function readLines(
  system: System,
  frames: readonly Frame[],
  toolkit?: Toolkit,
): Promise<Map<string, Map<number, SourceFrame[]>>> {
  const addr2line = system.platform === "windows" ? undefined : await findBinaryTool(system, "addr2line", toolkit);
  if (!addr2line) return new Map();
  const own = frames.filter(({ module }) => module && !isForeign(module));
  const modules = groupBy(own, ({ module }) => module).map(async (group) => {
    const { module } = group[0]!;
    const addresses = [...new Set(group.map(({ address }) => `0x${address.toString(16)}`))];
    return [
      module,
      parseAddr2line(await filterThrough(system, addr2line, ["-a", "-f", "-i", "-C", "-e", module], addresses)),
    ] as const;
  });
  return new Map(await Promise.all(modules));
}

async function demangle(system: System, names: readonly string[], toolkit?: Toolkit): Promise<Map<string, string>> {
  const mangled = [...new Set(names.filter((name) => name.startsWith("_Z")))];
  if (mangled.length === 0) return new Map();
  const filter = toolkit?.tools["cu++filt"] ?? (await findBinaryTool(system, "c++filt", toolkit));
  if (!filter) return new Map();
  const plain = (await filterThrough(system, filter, [], mangled)).split(/\r?\n/);
  return new Map(mangled.map((name, index) => [name, plain[index] || name]));
}

export function sourceFilterOf(system: System, toolkit?: Toolkit): SourceFilter {
  return { path: system.path, headerFolders: toolkit?.includeFolders ?? [] };
}

export function resolveSymbols(
  system: System,
  processes: readonly ProcessRecords[],
  toolkit?: Toolkit,
  filter?: SourceFilter,
): Promise<Symbols> {
  const frames = processes.flatMap((process) => recordsOf(process, "stack")).flatMap((stack) => stack.frames);
  const names = processes.flatMap((process) => [
    ...recordsOf(process, "kernel").map(({ name }) => name),
    ...recordsOf(process, "failure", "unawaited").map(({ kernel }) => kernel ?? ""),
    ...recordsOf(process, "failure").flatMap(({ suspects = [] }) => suspects.map(({ kernel }) => kernel)),
  ]);
  return symbolsOf(system, frames, names, toolkit, filter);
}

/** `names` are those of kernels, mangled or not. */
export async function symbolsOf(
  system: System,
  frames: readonly Frame[],
  names: readonly string[],
  toolkit?: Toolkit,
  filter: SourceFilter = sourceFilterOf(system, toolkit),
): Promise<Symbols> {
  const [lines, plainNames] = await Promise.all([readLines(system, frames, toolkit), demangle(system, names, toolkit)]);
  return {
    siteOf: (stack) =>
      userSite(
        stack.flatMap((frame): SourceFrame[] => lines.get(frame.module)?.get(frame.address) ?? [frame]),
        filter,
      ),
    nameOf: (kernel) => shortName(plainNames.get(kernel) ?? kernel),
  };
}
