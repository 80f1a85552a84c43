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
