import { operationLabel, rowLabel } from "./labels";
import type { Report, Row } from "./types";

/** The timeline in the Trace Event format, which Perfetto and chrome://tracing open. */
export function toChromeTrace({ trace, program }: Report): string {
  if (!trace) return JSON.stringify({ traceEvents: [] });
  const { rows, operations, events, devices } = trace;
  const groupOf = (row: Row): number => (row.kind === "stream" ? row.device + 2 : 1);
  const name = (kind: string, pid: number, tid: number, value: string): object => ({
    ph: "M",
    name: kind,
    pid,
    tid,
    args: { name: value },
  });
  const described = operations.map((operation) => {
    const { kind, site, ...args } = operation;
    return {
      name: operationLabel(operation),
      cat: kind,
      args: { ...args, source: site && `${site.file}:${site.line}` },
    };
  });
  const traceEvents = [
    name("process_name", 1, 0, program.path),
    ...devices.map((device) => name("process_name", device.id + 2, 0, `GPU ${device.id}: ${device.name}`)),
    ...rows.map((row, index) => name("thread_name", groupOf(row), index + 1, rowLabel(row, trace))),
    ...events.startNs.map((startNs, event) => ({
      ph: "X",
      pid: groupOf(rows[events.row[event]!]!),
      tid: events.row[event]! + 1,
      ts: startNs / 1000,
      dur: events.durationNs[event]! / 1000,
      ...described[events.operation[event]!],
    })),
  ];
  return JSON.stringify({ displayTimeUnit: "ns", traceEvents });
}
