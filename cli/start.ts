#!/usr/bin/env node
// Starts the bundle of main.ts from the bytecode that the build kept of it, which saves parsing it at every run.
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { Script } from "node:vm";

const filename = path.join(__dirname, "program.cjs");
const bytecode = path.join(__dirname, "program.bytecode");

// The build leaves only ASCII in it, which needs no decoding.
const source = readFileSync(filename, "latin1");

/** V8 passes over bytecode that another version of it made, and compiles the source. */
export const script: Script = new Script(`(function (require, __filename, __dirname) {${source}\n})`, {
  filename,
  cachedData: existsSync(bytecode) ? readFileSync(bytecode) : undefined,
});

const run = script.runInThisContext() as (load: NodeJS.Require, file: string, folder: string) => void;
run(require, __filename, __dirname);
