// Reads what a traced run left in its folder.
import type { Outcome, Report } from "../report/types";
import type { System } from "../system/system";
import { assembleTrace, MOST_EVENTS } from "./assemble";
import { understandProcess } from "./process";
import { parseRecords, recordsOf, type ProcessRecords } from "./records";
import type { Symbols } from "./symbols";

export interface Ending {
  readonly outcome: Outcome;
  readonly wallNs: number;
  /** Absent where our clock says nothing of the program's: behind a launcher, or in a terminal that opens slowly. */
  readonly startedAtMs?: number;
}

/** A run may start any number of processes. Past this many events, those still unread are only counted. */
const MOST_EVENTS_READ = 8 * MOST_EVENTS;

export async function readProcesses(system: System, folder: string): Promise<ProcessRecords[]> {
  const processes: ProcessRecords[] = [];
  let events = 0;
  for (const name of (await system.files.list(folder)).filter((each) => each.endsWith(".trace"))) {
    const read = async (file: string): Promise<string> =>
      (await system.files.readText(system.path.join(folder, file))) ?? "";
    const process = parseRecords(await read(name), await read(name.replace(/trace$/, "state")));
    if (!process) continue;
    events += process.events.length;
    const damagedLines = process.damagedLines + process.events.length;
    processes.push(events > MOST_EVENTS_READ ? { ...process, events: [], damagedLines } : process);
  }
  return processes;
}

export function traceOf(
  processes: readonly ProcessRecords[],
  symbols: Symbols,
  { outcome, wallNs, startedAtMs }: Ending,
): Pick<Report, "wallNs" | "trace" | "unavailable"> {
  const [refusal] = processes.flatMap((process) => recordsOf(process, "refused"));
  if (refusal) return { wallNs, unavailable: { cause: "cupti-refused", detail: refusal.detail } };
  if (!processes.some((process) => process.events.length > 0 || recordsOf(process, "cuda-start").length > 0))
    return { wallNs, unavailable: { cause: "no-cuda-calls" } };

  const startedAtUs =
    startedAtMs === undefined
      ? Math.min(...processes.map(({ header }) => header.epochUs - (header.ageUs ?? 0)))
      : startedAtMs * 1000;
  const trace = assembleTrace(
    processes.map((process) => understandProcess(process, symbols, startedAtUs)),
    outcome,
  );
  // A scheduler's queue is no part of the program's time.
  return { trace, wallNs: startedAtMs === undefined ? (trace.exitStartNs ?? wallNs) : wallNs };
}
