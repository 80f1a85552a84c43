// How many elements each buffer needs under one set of values.
import { inputsFor, limitOf, type Roles } from "../../analysis/harness/contents";
import { newUse, type Use } from "../../analysis/harness/probe";
import { reachOf, type Reach } from "../../analysis/harness/reach";
import type { PointerSlot } from "../../analysis/harness/signature";
import type { Call, Subject, Values } from "../../analysis/harness/subject";
import { namesIn } from "../../analysis/interpreter/shapes";
import { volume } from "../../analysis/scenario";

export interface Room {
  readonly use: Use;
  /** From the pointer on. */
  readonly count: number;
  /** Before the pointer. */
  readonly margin: number;
}

export interface Layout {
  readonly values: Values;
  readonly call: Call;
  readonly reach: Reach;
  readonly rooms: ReadonlyMap<string, Room>;
}

/** Keeps the pointer as aligned as an allocation. */
const MARGIN_BYTES = 256;
const MOST_GUESSED_ELEMENTS = 2 ** 27;
/** An item may be a vector of so many. */
const UNSEEN_FACTOR = 4;

export interface Needs {
  readonly pointers: readonly PointerSlot[];
  readonly roles: Roles;
  readonly sizes: readonly string[];
  /** The buffers whose unknown indices are multiplied by a size. */
  readonly tables: ReadonlySet<string>;
  /** The buffers that the code names. */
  readonly named: ReadonlySet<string>;
}

export function namedBuffers({ declaration, signature }: Subject): Set<string> {
  const names = namesIn(declaration.body!);
  return new Set(signature.pointers.flatMap(({ path }) => (names.has(path) ? path : [])));
}

export function layOut({ pointers, roles, sizes, tables, named }: Needs, values: Values, call: Call): Layout {
  const reach = reachOf(call, inputsFor(pointers, roles, values, false));
  const seen = ({ path, size }: PointerSlot): number => Math.max(0, Math.ceil((reach.uses.get(path)?.end ?? 0) / size));
  const [largest = 1] = sizes.map((name) => values.get(name)!).sort((a, b) => b - a);
  const limits = [...roles.values()].map((role) => ("limit" in role ? limitOf(role, values) : 0));
  const threads = call.launches.map(({ shape }) => volume(shape.grid) * volume(shape.block));
  const anything = Math.max(largest, ...pointers.map(seen), ...limits, ...(sizes.length > 0 ? [] : threads));
  const rooms = pointers.map((slot): [string, Room] => {
    // A library, assembly or a round that was left out may do anything with it.
    const unseen = (call.launches.length === 0 || named.has(slot.path)) && !reach.uses.has(slot.path);
    const use = reach.uses.get(slot.path) ?? {
      ...newUse(),
      isUntraced: unseen,
      isRead: unseen,
      isWritten: unseen && !slot.isConst,
    };
    const isTable = tables.has(slot.path) || (unseen && sizes.length > 1);
    const spare = Math.max(
      unseen ? UNSEEN_FACTOR * anything : anything,
      isTable ? Math.min(largest ** 2, MOST_GUESSED_ELEMENTS) : 0,
    );
    const isAdded =
      use.atomic === undefined && seen(slot) > spare / 2 && [...reach.uses.values()].some(({ atomic }) => atomic);
    const count = !use.isUntraced ? seen(slot) : isAdded ? seen(slot) + largest : spare;
    const margin = use.start < 0 ? Math.ceil(-use.start / slot.size / MARGIN_BYTES) * MARGIN_BYTES : 0;
    return [slot.path, { use, count: Math.max(1, count), margin }];
  });
  return { values, call, reach, rooms: new Map(rooms) };
}

/** The buffer that grows fastest holds about `factor` times a size to the power of `degree`. */
export function growthOf(first: Layout, doubled: Layout, sizes: readonly string[]): { degree: number; factor: number } {
  const usual = sizes.reduce((product, name) => product * first.values.get(name)! ** (1 / sizes.length), 1);
  const growths = [...first.rooms].map(([path, { count }]) => {
    const degree = Math.round(Math.log2(doubled.rooms.get(path)!.count / count));
    return { degree, factor: Math.max(1, Math.floor(count / usual ** degree / 4) * 4) };
  });
  const growing = growths.filter(({ degree }) => degree > 0);
  return growing.sort((a, b) => b.degree - a.degree || b.factor - a.factor)[0] ?? { degree: 1, factor: 1 };
}

/** Which of a table's sizes counts along a row, going by where one block's stores lie. */
export function rowOf({ values, rooms }: Layout, { path, size }: PointerSlot, terms: readonly string[]): string {
  const stored = new Set([...rooms.get(path)!.use.stored].map((offset) => Math.floor(offset / size)));
  const sorted = [...stored].sort((a, b) => a - b);
  const distances = sorted.slice(1).map((index) => index - sorted[0]!);
  const isOneRun = distances.at(-1) === distances.length;
  const widths = isOneRun ? [sorted.length] : distances;
  const rows = widths.map((width) => terms.findLast((term) => width % values.get(term)! === 0));
  return rows.find((term) => term !== undefined) ?? terms.at(-1)!;
}
