// Work that a kernel need not do. Whether it is worth speaking of is for each rule to say.
import type { Span, VariableDeclaration } from "../../../syntax/ir";
import { namesIn } from "../../interpreter/shapes";
import { BLOCK_AXES } from "../../values/basis";
import { inLane } from "../../values/lanes";
import { constantOf } from "../../values/scalar";
import { sizeOf } from "../../values/types";
import { siteOf, type Site } from "../faults";
import type { Tally } from "../tally";
import type { Trace } from "../trace";
import { findDoubleArithmetic, type DoubleArithmetic } from "./doubles";
import { countsByWarp, effortOf, groupedBy, sum, type Effort } from "./effort";
import { findSplitWarps, type SplitWarps } from "./forks";

export type { Effort };

/** A thread's own array that cannot be kept in registers. */
export interface LocalArray {
  readonly kind: "local-array";
  readonly name: string;
  readonly declaration: Span;
  readonly bytes: number;
  /** The first access at an index that varies, and how many a thread makes. */
  readonly index: Span;
  readonly times: number;
}

/** An atomic that many threads of a block make on one address. */
export interface Contention {
  readonly kind: "contention";
  readonly site: Site;
  readonly threads: number;
  /** Every block uses that same address. */
  readonly isAcrossBlocks: boolean;
  readonly isFloat: boolean;
  readonly times: number;
}

export type Waste = (DoubleArithmetic | SplitWarps | LocalArray | Contention) & { readonly effort: Effort };

/** The compiler keeps one copy of a table of literals that is only read. */
function isTable({ accesses }: Trace, { name, initialiser }: VariableDeclaration): boolean {
  const isListed = initialiser?.kind === "list" && initialiser.items.length > 1 && namesIn(initialiser).size === 0;
  return (
    isListed && !accesses.some(({ op, memory }) => op === "store" && memory.space === "local" && memory.name === name)
  );
}

function findLocalArrays(trace: Trace, tally: Tally): LocalArray[] {
  return groupedBy(tally.localIndices, ({ declaration }) => declaration)
    .filter(([{ declaration }]) => !isTable(trace, declaration))
    .map((indices) => {
      const [{ declaration, cell, span }] = indices;
      const { name, nameSpan } = declaration;
      const times = sum(indices.map((each) => tally.timesOf(each)));
      return { kind: "local-array", name, declaration: nameSpan, bytes: sizeOf(cell.type), index: span, times };
    });
}

function findContention(trace: Trace, tally: Tally): Contention[] {
  const atomics = trace.accesses.filter(
    ({ op, offset, supposition }) => op === "atomic" && !supposition && constantOf(offset) !== undefined,
  );
  return groupedBy(atomics, ({ span }) => span).map((accesses) => {
    const [first] = accesses;
    const { active, memory, basis, type } = first;
    return {
      kind: "contention",
      site: siteOf(first),
      threads: sum(countsByWarp(trace, (lane) => inLane(active, lane) === 1)),
      isAcrossBlocks: memory.space === "global" && !(basis & BLOCK_AXES),
      isFloat: type.kind === "number" && type.isFloat,
      times: sum(accesses.map((each) => tally.timesOf(each))),
    };
  });
}

export function findWaste(trace: Trace): Waste[] {
  const { tally } = trace;
  if (!tally || trace.isCutShort) return [];
  const found = [
    ...findDoubleArithmetic(trace, tally),
    ...findSplitWarps(trace, tally),
    ...findLocalArrays(trace, tally),
    ...findContention(trace, tally),
  ];
  const effort = found.length > 0 && effortOf(trace, tally);
  return effort ? found.map((waste) => ({ ...waste, effort })) : [];
}
