import { setFlagsFromString } from "node:v8";
import { stopOptimisingWasm } from "../syntax/parser";

/** A few thousand lines do not repay optimising the parser. Call it before the parser loads. */
export function expectLittleParsing(): void {
  stopOptimisingWasm();
}

/**
 * V8 optimises on threads of its own, and on the analyser they work as long as the main one, taking cores from it.
 * Without inlining they take about half of that, which a check repays. Typing, which leaves a core idle, does not.
 */
export function spareTheCompiler(): void {
  setFlagsFromString("--no-turbo-inlining");
}

/**
 * Left alone, V8 lets the heap grow to four times what is live before it collects: too much for a day in an editor.
 * Much less than this, and typing in a long file meets a full collection every few dozen keys.
 */
export function expectLongLife(): void {
  setFlagsFromString("--heap-growing-percent=75");
}
