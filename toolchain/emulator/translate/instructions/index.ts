import type { Handler } from "../coder";
import { isFloat, isType } from "../types";
import { ATOMICS } from "./atomics";
import { BITS } from "./bits";
import { CALLS } from "./calls";
import { COMPARISONS } from "./comparisons";
import { CONTROL } from "./control";
import { CONVERSIONS } from "./conversions";
import { FLOATS } from "./floats";
import { IMAGES } from "./images";
import { INTEGERS } from "./integers";
import { MATRICES } from "./matrices";
import { MEMORY } from "./memory";
import { VIDEO } from "./video";
import { WARPS } from "./warps";

const byType = Object.entries(INTEGERS).map(([opcode, integer]): [string, Handler] => [
  opcode,
  (c) => (c.modifiers.some((word) => isType(word) && isFloat(word)) ? (FLOATS[opcode] ?? c.refuse()) : integer)(c),
]);

const TABLES = [
  ATOMICS,
  BITS,
  CALLS,
  COMPARISONS,
  CONTROL,
  CONVERSIONS,
  FLOATS,
  IMAGES,
  MATRICES,
  MEMORY,
  VIDEO,
  WARPS,
];

/** How each opcode is written in C++. */
export const HANDLERS = new Map([...TABLES.flatMap((table) => Object.entries(table)), ...byType]);
