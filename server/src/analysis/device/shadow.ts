// Which elements of one shared array no thread of the block has written.
import type { FunctionDeclaration, Span, VariableDeclaration } from "../../syntax/ir";
import { Data, inLane, isLanes } from "../values/lanes";
import type { Garbage } from "../values/garbage";
import { certainOffset, type Access } from "./trace";

/** Where a thread's garbage came from. */
export type Origin =
  | {
      /** A stale element holds an earlier round's tile; one in flight waits for its asynchronous copy. */
      readonly what: "unwritten" | "stale" | "in-flight";
      readonly access: Access;
      readonly lane: number;
      /** Nothing has written any of the array. */
      readonly isUntouched: boolean;
    }
  | { readonly what: "variable"; readonly declaration: VariableDeclaration; readonly owner: FunctionDeclaration }
  | {
      readonly what: "absent-lane";
      readonly name: string;
      readonly span: Span;
      readonly lane: number;
      readonly source: number;
    };

const [UNWRITTEN, STALE, IN_FLIGHT, COPIED, WRITTEN] = [0, 1, 2, 3, 4];
const REASONS = ["unwritten", "stale", "in-flight"] as const;

export class Shadow {
  private readonly states: Uint8Array;
  /** For the elements that a thread copied garbage into. */
  private readonly copied = new Map<number, object>();
  private readonly stores: Access[] = [];
  private isUntouched = true;
  /** How many elements are not written. */
  private open: number;

  constructor(
    bytes: number,
    private readonly unit: number,
    private readonly lanes: number,
  ) {
    this.states = new Uint8Array((this.open = Math.ceil(bytes / unit)));
  }

  /** Any element may have been written. */
  fill(): void {
    if (this.open > 0) this.states.fill(WRITTEN);
    [this.open, this.isUntouched] = [0, false];
  }

  load(access: Access): (object | undefined)[] | undefined {
    const { states, unit, isUntouched } = this;
    if (this.open === 0) return undefined;
    let origins: (object | undefined)[] | undefined;
    for (let lane = 0; lane < this.lanes; lane++) {
      const first = Math.floor(inLane(access.offset, lane) / unit);
      let state = isUntouched ? UNWRITTEN : (states[first] ?? WRITTEN);
      // A struct may be copied with its padding.
      for (let i = 1; i < access.size / unit && state !== WRITTEN; i++) state = Math.max(state, states[first + i] ?? 0);
      if (state === WRITTEN || inLane(access.active, lane) === 0) continue;
      origins ??= new Array<undefined>(this.lanes).fill(undefined);
      origins[lane] = state === COPIED ? this.copied.get(first) : { what: REASONS[state], access, lane, isUntouched };
    }
    return origins;
  }

  /** An update gives no element its first value. */
  store(access: Access, garbage: Garbage | undefined): void {
    const { offset, active, isUpToData, supposition, isUpdate } = access;
    if (isUpdate && !garbage) return;
    this.spoilLeftOut(access);
    this.stores.push(access);
    if (this.open === 0 && !garbage) return;
    for (let lane = 0; lane < this.lanes; lane++) {
      const [at, on] = [inLane(offset, lane), inLane(active, lane)];
      if (on === 0 || (isUpdate && Number.isNaN(at))) continue;
      if (Number.isNaN(at)) return this.fill();
      const origin = !supposition && (on === 1 || isUpToData) ? garbage?.origins[lane] : undefined;
      if (origin) this.copied.set(Math.floor(at / this.unit), origin);
      if (origin || !isUpdate) this.mark(at, access.size, origin ? COPIED : WRITTEN);
    }
  }

  /** The store only begins an asynchronous copy. */
  await(access: Access): void {
    for (let lane = 0; lane < this.lanes; lane++) {
      const at = certainOffset(access, lane);
      if (at >= 0) this.mark(at, access.size, IN_FLIGHT);
    }
  }

  private mark(at: number, size: number, state: number): void {
    const { states, unit } = this;
    this.isUntouched = false;
    for (let i = Math.max(0, Math.floor(at / unit)); i < Math.min(states.length, (at + size) / unit); i++) {
      this.open += Number(states[i] === WRITTEN) - Number(state === WRITTEN);
      states[i] = state;
    }
  }

  /** A loop loads a tile in each round. What a thread loaded before, and now leaves out, belongs to an old tile. */
  private spoilLeftOut(access: Access): void {
    const { active, round, stored, span, offset, supposition } = access;
    if (!round || supposition || access.isUpdate || !isLanes(active) || !(stored?.scalar instanceof Data)) return;
    const at = this.stores.findLastIndex((other) => other.span === span);
    const before = this.stores[at];
    if (stored.scalar.loadedFrom !== "global" || before?.round?.run !== round.run) return;
    const since = this.stores.slice(at + 1);
    if (since.some((other) => !isLanes(other.offset))) return;
    const rewritten = new Set(
      since.flatMap((other) => (other.offset as number[]).filter((_, lane) => inLane(other.active, lane) !== 0)),
    );
    active.forEach((on, lane) => {
      const own = certainOffset(before, lane);
      if (on === 0 && own === inLane(offset, lane) && !rewritten.has(own)) this.mark(own, access.size, STALE);
    });
  }
}
