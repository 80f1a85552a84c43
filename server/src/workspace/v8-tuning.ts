import { setFlagsFromString } from "node:v8";

/**
 * Keeps V8 from optimising the parser's WebAssembly, for a process that will parse little. The grammar's lexer is one
 * huge function, and optimising it takes more time and memory than a few thousand lines repay. Call it before the
 * parser loads; it holds for every thread.
 */
export function expectLittleParsing(): void {
  setFlagsFromString("--no-wasm-dynamic-tiering");
  setFlagsFromString("--no-wasm-tier-up");
}

/**
 * V8 optimises on threads of its own, and on the analyser they work as long as the main one, taking cores from it.
 * Without inlining they take about half of that, and real code is checked no slower.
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
