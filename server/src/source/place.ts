import { positionAt, type Location } from "./file";
import { cellAt } from "./notebook";
import { locationIn, originOf } from "./offset-map";

/** Lines and columns start at 1; `start` and `end` are offsets. */
export interface Place {
  readonly file: string;
  readonly start: number;
  readonly end: number;
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
  /** In a notebook, from 1 over all its cells. Lines then count within the cell. */
  readonly cell?: number;
  /** In a notebook, where this is in the JSON. */
  readonly saved?: Place;
}

/** Where the user sees it: for CUDA inside Python, in the script or the cell. */
export function placeOf(location: Location): Place {
  const { file, start, end: reach } = originOf(location);
  const cell = cellAt(file, start);
  const end = Math.min(reach, cell?.end ?? reach);
  const [from, to] = [positionAt(file, start), positionAt(file, end)];
  const linesBefore = cell ? positionAt(file, cell.start).line - 1 : 0;
  const [line, endLine] = [from.line - linesBefore, to.line - linesBefore];
  const place = { file: file.path, start, end, line, column: from.column, endLine, endColumn: to.column };
  return cell ? { ...place, cell: cell.number, saved: placeOf(locationIn(file.notebook!.saved!, place)) } : place;
}
