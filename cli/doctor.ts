// `warpwise doctor`, from flags to output and exit status.
import * as l10n from "@vscode/l10n";
import { runDoctor } from "../client/src/toolchain/doctor/doctor";
import { reportAsMarkdown } from "../client/src/toolchain/doctor/markdown";
import { reportAsText } from "../client/src/toolchain/doctor/text";
import { nodeSystem } from "../client/src/toolchain/system/node";
import type { DoctorFlags } from "./commands/doctor";
import { interruptSignal } from "./interrupt";

export async function doctor(flags: DoctorFlags): Promise<number> {
  const system = nodeSystem();
  const signal = interruptSignal();
  const report = await runDoctor(system, { ...flags, signal });
  if (signal.aborted) throw new Error(l10n.t("The doctor was stopped."));
  const formats = {
    text: () => reportAsText(report),
    json: () => `${JSON.stringify(report, undefined, 2)}\n`,
    markdown: () => reportAsMarkdown(system, report),
  };
  process.stdout.write(formats[flags.format]());
  return report.status === "fail" ? 1 : 0;
}
