import type { Site } from "../report/types";
import { recordsOf, type ProcessRecords } from "./records";
import { isInsideLibrary, isMadeByFramework } from "./modules";
import type { Symbols } from "./symbols";

/** One process's records, with its stacks understood. */
export interface TracedProcess extends ProcessRecords {
  /** Added to its times to count them from the start of the run. */
  readonly offsetNs: number;
  readonly nameOf: (kernel: string) => string;
  readonly siteOf: (stack: number) => Site | undefined;
  /** Of one of NVIDIA's libraries, or a framework. */
  readonly isInsideLibrary: (stack: number) => boolean;
  readonly isInsideFramework: (stack: number) => boolean;
}

interface Origin {
  readonly site?: Site;
  readonly isLibrary?: boolean;
  readonly isFramework: boolean;
}

export function understandProcess(process: ProcessRecords, symbols: Symbols, startedAtUs: number): TracedProcess {
  const scriptStacks = recordsOf(process, "script-stack");
  // Under Python, only a stack that leads into the user's own native code is not a framework's.
  const unknown: Origin = { isFramework: scriptStacks.length > 0 };
  const stacks = new Map<number, Origin>(
    recordsOf(process, "stack").map(({ id, frames }) => [
      id,
      { site: symbols.siteOf(frames), isLibrary: isInsideLibrary(frames), isFramework: isMadeByFramework(frames) },
    ]),
  );
  const originOf = (stack: number): Origin => stacks.get(stack) ?? unknown;
  for (const { id, native, frames } of scriptStacks) {
    const inner = originOf(native);
    const site = inner.site ?? symbols.siteOf(frames.map((frame) => ({ ...frame, module: "", address: 0 })));
    stacks.set(id, { ...inner, site });
  }
  return {
    ...process,
    offsetNs: Math.max(0, Math.round((process.header.epochUs - startedAtUs) * 1000)),
    nameOf: (kernel) => symbols.nameOf(kernel),
    siteOf: (stack) => originOf(stack).site,
    isInsideLibrary: (stack) => originOf(stack).isLibrary || originOf(stack).isFramework,
    isInsideFramework: (stack) => originOf(stack).isFramework,
  };
}
