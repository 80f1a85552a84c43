// Managed memory's faults and migrations, as events on rows of their own.
import type { Operation, Row } from "../report/types";
import type { TracedProcess } from "./process";
import { recordsOf, type RecordOf } from "./records";

export interface PagingEvent {
  readonly operation: Operation;
  readonly row: Row;
  readonly startNs: number;
  readonly durationNs: number;
}

function operationOf(burst: RecordOf<"paging">, process: TracedProcess): Operation {
  const { what, cause, bytes, count, busyNs } = burst;
  const allocation = process.siteOf(burst.allocation);
  if (what !== "device-faults" && what !== "host-faults")
    return { kind: "copy", direction: what, bytes, hostMemory: "managed", migration: cause, site: allocation };
  const faults = { side: what === "host-faults" ? "host" : "device", count, busyNs, allocation } as const;
  return { kind: "call", name: "page faults", role: "other", faults, site: process.siteOf(burst.stack) ?? allocation };
}

export function pagingEventsOf(process: TracedProcess): PagingEvent[] {
  const bursts = recordsOf(process, "paging");
  // The host's faults name no GPU.
  const usual = bursts.find(({ what }) => what !== "host-faults")?.device ?? 0;
  return bursts.map((burst) => {
    const operation = operationOf(burst, process);
    const device = burst.what === "host-faults" ? usual : burst.device;
    const paging = operation.kind === "copy" ? "migrations" : "faults";
    return {
      operation,
      row: { kind: "stream", process: process.header.pid, device, stream: 0, isDefault: false, paging },
      startNs: burst.startNs + process.offsetNs,
      durationNs: Math.max(0, burst.endNs - burst.startNs),
    };
  });
}
