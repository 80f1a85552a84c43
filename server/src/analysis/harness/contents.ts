// What to put in the buffers, so that the indices and counts that a kernel reads from them are in range.
import { lastWhere } from "../../source/halving";
import { CHOSEN, FROM_CALLER, GUESSED_BLOCK, GUESSED_GRID, type Basis } from "../values/basis";
import { collapse, inLane, isLanes, lanesFrom } from "../values/lanes";
import { numberValue } from "../values/value";
import type { Probe, ProbeOptions } from "./probe";
import { reachOf } from "./reach";
import type { Field, PointerSlot } from "./signature";
import type { Call, Values } from "./subject";

/** Nothing in a probe is chosen or guessed, so these bits are free to mark where a value goes. */
export const DYES: readonly Basis[] = [CHOSEN, FROM_CALLER, GUESSED_BLOCK, GUESSED_GRID];

/** How a number in a buffer steers the kernel. */
export type Role =
  /** It goes into addresses. `limit` is a number, or the name of a size. */
  | { readonly kind: "index"; readonly limit: number | string; readonly isForStores: boolean }
  /** It says how often a loop goes round. */
  | { readonly kind: "count"; readonly limit: number }
  /** Neighbours give the start and the end of a loop, as the rows of a sparse matrix do. */
  | { readonly kind: "offsets" }
  /** An index is computed from it. */
  | { readonly kind: "fraction" };

/** By the buffer's path and the field's. */
export type Roles = ReadonlyMap<string, Role>;

export const OFFSETS_STEP = 4;
const MOST_ROUNDS = 8;

export function keyOfField(buffer: PointerSlot, field: Field): string {
  return buffer.path + field.path;
}

/** Gives each loaded number that is a field of a buffer to `change`. */
function replacing(
  pointers: readonly PointerSlot[],
  change: (key: string, indices: (lane: number) => number, lanes: number) => { scalar?: number[]; dye?: Basis },
): NonNullable<ProbeOptions["contents"]> {
  return (name, offset, within, loaded) => {
    const buffer = pointers.find(({ path }) => path === name)!;
    const at = (inLane(offset, 0) + within) % buffer.size;
    const field = buffer.fields.length === 1 ? buffer.fields[0] : buffer.fields.find((each) => each.offset === at);
    const candidate = field ?? buffer.fields.find((each) => each.offset === within);
    if (candidate?.type.isFloat !== loaded.type.isFloat) return loaded;
    const indices = (lane: number): number => Math.floor((inLane(offset, lane) + within) / buffer.size);
    const { scalar, dye = 0 } = change(keyOfField(buffer, candidate), indices, isLanes(offset) ? offset.length : 1);
    return numberValue(loaded.type, scalar ? collapse(scalar) : loaded.scalar, loaded.basis | dye);
  };
}

export function limitOf({ limit }: { readonly limit: number | string }, values: Values): number {
  return typeof limit === "number" ? limit : values.get(limit)!;
}

/** The least data that the roles allow, the greatest, and some in between. */
export function inputsFor(
  pointers: readonly PointerSlot[],
  roles: Roles,
  values: Values,
  isTraced: boolean,
): ProbeOptions[] {
  if (roles.size === 0) return [{ hasTickets: !isTraced }];
  const pick = (role: Role, level: string, index: number, lane: number, lanes: number): number => {
    if (role.kind === "offsets") return OFFSETS_STEP * index + (level === "low" || index === 0 ? 0 : OFFSETS_STEP - 1);
    if (level === "low") return 0;
    const back = level === "high" ? 0 : lane;
    if (role.kind === "fraction") return 0.9999 * (1 - back / lanes);
    return limitOf(role, values) - 1 - (back % limitOf(role, values));
  };
  return ["low", "high", "mixed"].map((level) => ({
    hasTickets: true,
    contents: replacing(pointers, (key, indices, lanes) => {
      const role = roles.get(key);
      return { scalar: role && lanesFrom(lanes, (lane) => pick(role, level, indices(lane), lane, lanes)) };
    }),
  }));
}

function readsNeighbours(buffer: PointerSlot, probes: readonly Probe[]): boolean {
  return probes.some(({ visits }) => {
    const offsets = [...visits.values()].flatMap((visit) => (visit.buffer === buffer.path ? [visit.offset] : []));
    return offsets.some((offset) => offsets.includes(offset + buffer.size));
  });
}

/** @param limit What indices stay below, unless an array of fixed size asks for less.
 * @param mayGrow The limit is a size that is yet to be chosen. */
export function findRoles(
  call: Call,
  pointers: readonly PointerSlot[],
  values: Values,
  limit: number | string,
  mayGrow: boolean,
): Roles {
  const roles = new Map<string, Role>();
  const fields = pointers.flatMap((buffer) => buffer.fields.map((field) => ({ buffer, field })));
  for (let first = 0; first < fields.length; first += DYES.length) {
    const batch = fields.slice(first, first + DYES.length);
    const keys = batch.map(({ buffer, field }) => keyOfField(buffer, field));
    const contents = replacing(pointers, (key) => ({ dye: DYES[keys.indexOf(key)] }));
    const { uses, probes } = reachOf(call, [{ contents }], "first");
    for (const [i, { buffer, field }] of batch.entries()) {
      const dye = DYES[i]!;
      const isIndex = [...uses.values()].some(({ basis }) => basis & dye) || probes.some((p) => p.ownBasis & dye);
      const isBound = probes.some(({ nests }) => nests.flat().some((basis) => basis & dye));
      const isForStores = [...uses.values()].some(({ storeBasis }) => storeBasis & dye);
      const most = field.type.name === "bool" ? 2 : 2 ** (8 * field.type.size - Number(field.type.isSigned));
      if (field.type.isFloat) {
        if (isIndex) roles.set(keys[i]!, { kind: "fraction" });
      } else if (isBound && readsNeighbours(buffer, probes) && field.type.size >= 4)
        roles.set(keys[i]!, { kind: "offsets" });
      else if (isBound) roles.set(keys[i]!, { kind: "count", limit: Math.min(most, MOST_ROUNDS) });
      else if (isIndex)
        roles.set(keys[i]!, { kind: "index", limit: field.type.size < 4 ? Math.min(most, 256) : limit, isForStores });
    }
  }

  for (const [key, role] of roles) {
    if (role.kind !== "index" && role.kind !== "count") continue;
    const fits = (most: number): boolean => {
      const others = [...roles].map(([name, each]): [string, Role] => [
        name,
        "limit" in each ? { ...each, limit: name === key ? most : 1 } : each,
      ]);
      const [, high] = inputsFor(pointers, new Map(others), values, false);
      return !reachOf(call, [high!], "first").misfits.some(({ kind }) => kind === "overrun" || kind === "shared");
    };
    // A size may grow later, so it is tried at more than it is now.
    const most = typeof role.limit === "number" || !mayGrow ? limitOf(role, values) : 2 ** 20;
    if (!fits(most) && fits(1)) roles.set(key, { ...role, limit: lastWhere(1, most, fits) });
  }
  return roles;
}
