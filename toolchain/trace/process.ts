import type { Site } from "../report/types";
import { recordsOf, type ProcessRecords } from "./records";
import { isInsideLibrary, type Symbols } from "./symbols";

/** One process's records, with its stacks understood. */
export interface TracedProcess extends ProcessRecords {
  /** Added to its times to count them from the start of the run. */
  readonly offsetNs: number;
  readonly nameOf: (kernel: string) => string;
  readonly siteOf: (stack: number) => Site | undefined;
  readonly isInsideLibrary: (stack: number) => boolean;
}

export function understandProcess(process: ProcessRecords, symbols: Symbols, startedAtUs: number): TracedProcess {
  const stacks = new Map(
    recordsOf(process, "stack").map(({ id, frames }) => [
      id,
      { site: symbols.siteOf(frames), isLibrary: isInsideLibrary(frames) },
    ]),
  );
  return {
    ...process,
    offsetNs: Math.max(0, Math.round((process.header.epochUs - startedAtUs) * 1000)),
    nameOf: (kernel) => symbols.nameOf(kernel),
    siteOf: (stack) => stacks.get(stack)?.site,
    isInsideLibrary: (stack) => stacks.get(stack)?.isLibrary ?? false,
  };
}
