import { namesInSymbol } from "../build/mangling";
import type { KernelResources } from "./types";

/** Reads what `ptxas -v` prints. When it compiled for several architectures, only the first counts. */
export function parsePtxasReport(output: string): { arch?: string; kernels: KernelResources[] } {
  const kernels: KernelResources[] = [];
  let first: string | undefined;
  for (const section of output.split("Compiling entry function '").slice(1)) {
    const [, mangledName, arch] = /^([^'\n]+)' for '(\w+)'/.exec(section) ?? [];
    const usage = /Used (\d{1,9}) registers(.*)/.exec(section);
    if (!mangledName || !usage || arch !== (first ??= arch)) continue;
    // The functions that a kernel calls have lines like these too.
    const properties =
      section.split("Function properties for ").find((part) => part.split(/\s/, 1)[0] === mangledName) ?? "";
    const bytes = (text: string, what: string): number =>
      Number(new RegExp(`(\\d{1,12}) bytes ${what}`).exec(text)?.[1] ?? 0);
    const names = namesInSymbol(mangledName);
    kernels.push({
      name: names.at(-1)!,
      qualifiedName: names.join("::"),
      mangledName,
      registers: Number(usage[1]),
      sharedBytes: bytes(usage[2]!, "smem"),
      stackBytes: bytes(properties, "stack frame"),
      spillStoreBytes: bytes(properties, "spill stores"),
      spillLoadBytes: bytes(properties, "spill loads"),
    });
  }
  return { arch: first, kernels };
}
