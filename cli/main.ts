#!/usr/bin/env node
import type { Command } from "commander";
import { registerBuild } from "./commands/build";
import { registerDoctor } from "./commands/doctor";
import { registerOccupancy } from "./commands/occupancy";
import { registerReport } from "./commands/report";
import { registerRun } from "./commands/run";
import { runProgram } from "./program";

function addCommands(program: Command): void {
  registerOccupancy(program);
  registerDoctor(program);
  registerBuild(program);
  registerRun(program);
  registerReport(program);
}

void runProgram(process.argv.slice(2), addCommands);
