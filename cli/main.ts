import type { Command } from "commander";
import { isMainThread } from "node:worker_threads";
import { registerBuild } from "./commands/build";
import { registerCheck } from "./commands/check";
import { registerDeviceCode } from "./commands/device-code";
import { registerDoctor } from "./commands/doctor";
import { registerExplain } from "./commands/explain";
import { registerHarness } from "./commands/harness";
import { registerLsp } from "./commands/lsp";
import { registerOccupancy } from "./commands/occupancy";
import { registerReport } from "./commands/report";
import { registerRule } from "./commands/rule";
import { registerRun } from "./commands/run";
import { runProgram } from "./program";

function addCommands(program: Command): void {
  registerCheck(program);
  registerExplain(program);
  registerRule(program);
  registerOccupancy(program);
  registerDoctor(program);
  registerBuild(program);
  registerDeviceCode(program);
  registerRun(program);
  registerHarness(program);
  registerReport(program);
  registerLsp(program);
}

if (isMainThread) void runProgram(process.argv.slice(2), addCommands);
else void import("./serving").then(({ serveJobs }) => serveJobs());
