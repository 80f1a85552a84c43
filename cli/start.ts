#!/usr/bin/env node
// Starts the bundle of main.ts from the bytecode that the build kept of it, which saves parsing it at every run.
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { Script } from "node:vm";

const filename = path.join(__dirname, "program.cjs");
/** A package may be built for another system, and V8 does not notice every difference that matters. */
export const bytecode: string = path.join(__dirname, `${process.version}-${process.platform}-${process.arch}.bytecode`);

// The build leaves only ASCII in it, which needs no decoding.
const source = readFileSync(filename, "latin1");

/** V8 passes over bytecode that was made under other flags, and compiles the source. */
export const script: Script = new Script(`(function (require, __filename, __dirname) {${source}\n})`, {
  filename,
  cachedData: existsSync(bytecode) ? readFileSync(bytecode) : undefined,
});

const run = script.runInThisContext() as (load: NodeJS.Require, file: string, folder: string) => void;
run(require, __filename, __dirname);
