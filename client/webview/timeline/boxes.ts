// What there is to see of a strip: about a box a pixel at most, however many events it has.
import type { Operation, Trace } from "../../../toolchain/api";
import { momentAt, nsPerPixel, xAt, type Layout } from "./layout";
import { firstAbove, operationOf, type Strip } from "./tracks";
import type { Span } from "./viewport";

export type Look = "kernel" | "copy" | "memset" | "wait" | "call" | "range";

export function lookOf(operation: Operation): Look {
  return operation.kind === "call" && (operation.role === "wait" || operation.faults) ? "wait" : operation.kind;
}

export interface Box {
  readonly operation: Operation;
  readonly x: number;
  width: number;
  /** For a crowd of events too short to tell apart: the busier the darker, so that a sparse row does not look full. */
  readonly shade?: number;
}

const SHADES = [0.45, 0.6, 0.8, 1];
/** An event with this much room on both sides is drawn this wide, however short it is. */
const LONE_PIXELS = 2;
/** Where this many events on each side are spread wide, none is merged, so a kernel between two copies stays in sight. */
const FEW = 6;

export function boxesOf({ events, starts, reach, busyBefore }: Strip, trace: Trace, layout: Layout, view: Span): Box[] {
  const pixelNs = nsPerPixel(layout, view);
  const busyNs = (from: number, to: number): number => busyBefore[to]! - busyBefore[from]!;
  const isAmongFew = (at: number): boolean =>
    starts.length <= 2 * FEW ||
    (starts[at + FEW] ?? starts.at(-1)!) - (starts[at - FEW] ?? starts[0]!) > 8 * FEW * pixelNs;
  const boxes: Box[] = [];
  for (let at = firstAbove(reach, view.from), next; at < events.length && starts[at]! < view.to; at = next) {
    next = at + 1;
    const start = starts[at]!;
    const operation = operationOf(trace, events[at]!);
    const x = xAt(layout, view, start);
    const width = xAt(layout, view, start + busyNs(at, next)) - x;
    const roomNs = Math.min(start - (reach[at - 1] ?? -Infinity), (starts[next] ?? Infinity) - start);
    const isLone = roomNs > 2 * LONE_PIXELS * pixelNs || (operation.kind === "kernel" && isAmongFew(at));
    if (isLone || width >= 1) {
      // A hair's gap tells events that run back to back from one long one.
      boxes.push({ operation, x, width: width > 4 ? width - 1 : Math.max(width, isLone ? LONE_PIXELS : 1) });
      continue;
    }

    const pixel = Math.floor(x);
    if (isAmongFew(at)) {
      boxes.push({ operation, x: pixel, width: 1 });
      continue;
    }
    const pixelEnd = momentAt(layout, view, pixel + 1);
    next = Math.max(firstAbove(reach, pixelEnd), next);
    // The event that straddles the pixel's end joins the crowd, unless it is long enough to be seen by itself.
    if (starts[next]! < pixelEnd && busyNs(next, next + 1) < pixelNs) next++;
    const shade = SHADES[Math.floor((busyNs(at, next) / pixelNs) * SHADES.length)] ?? 1;
    const last = boxes.at(-1);
    if (last?.shade === shade && last.x + last.width === pixel && lookOf(last.operation) === lookOf(operation))
      last.width++;
    else boxes.push({ operation, x: pixel, width: 1, shade });
  }
  // A short kernel is widened over its neighbours, so it has to be painted after them.
  const isOnTop = (box: Box): boolean => box.operation.kind === "kernel";
  return [...boxes.filter((box) => !isOnTop(box)), ...boxes.filter(isOnTop)];
}
