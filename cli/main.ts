#!/usr/bin/env node
import type { Command } from "commander";
import { runProgram } from "./program";

function addCommands(program: Command): void {
  void program;
}

void runProgram(process.argv.slice(2), addCommands);
