// Runs a command of the built command line, then keeps its bytecode: node scripts/bytecode.mjs check examples
// V8 compiles a function when it is first called, so bytecode taken before a run would hold next to nothing.
import { renameSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import v8 from "node:v8";

// Bytecode is taken only under the flags that it was saved with, and at start-up none is set yet.
v8.setFlagsFromString = () => undefined;

const { script, bytecode } = createRequire(import.meta.url)("../dist/cli.cjs");

process.on("exit", () => {
  const temporary = `${bytecode}.${process.pid}.tmp`;
  writeFileSync(temporary, script.createCachedData());
  renameSync(temporary, bytecode);
});
