#!/usr/bin/env node
import type { Command } from "commander";
import { registerBuild } from "./commands/build";
import { registerDoctor } from "./commands/doctor";
import { registerOccupancy } from "./commands/occupancy";
import { runProgram } from "./program";

function addCommands(program: Command): void {
  registerOccupancy(program);
  registerDoctor(program);
  registerBuild(program);
}

void runProgram(process.argv.slice(2), addCommands);
