import type { BuildRequest, System } from "../../../toolchain/api";
import type { LanguageServer } from "../language/server";
import type { RunActivity } from "../panel/protocol";
import type { JobLog } from "../terminal/job-log";
import type { LogTerminal } from "../terminal/log";
import type { Baselines } from "./baselines";
import type { CurrentProgram } from "./current";
import type { Problems } from "./problems";
import type { Program } from "./program";
import type { Results } from "./results";
import type { Targets } from "./targets";

/** What a command or a task asks for beyond the settings. */
export interface Wishes extends Pick<BuildRequest, "profile" | "rebuild" | "target" | "output"> {
  readonly args?: readonly string[];
  /** With no GPU, run on the CPU. */
  readonly mayUseCpu?: boolean;
  /** A task's own terminal. */
  readonly terminal?: LogTerminal;
}

/** What every job works with. */
export interface JobServices {
  readonly packageRoot: string;
  readonly server: LanguageServer;
  readonly current: CurrentProgram;
  readonly targets: Targets;
  readonly baselines: Baselines;
  readonly problems: Problems;
  readonly results: Results;
}

/** One build or run, from the command to its last message. */
export interface Job extends JobServices {
  readonly system: System;
  readonly program: Program;
  readonly wishes: Wishes;
  readonly log: JobLog;
  readonly signal: AbortSignal;
  readonly show: (activity: RunActivity) => void;
}
