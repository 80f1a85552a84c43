// `warpwise doctor`, from flags to output and exit status.
import * as l10n from "@vscode/l10n";
import { nodeSystem, reportAsMarkdown, reportAsText, runDoctor, type ToolchainChoice } from "../toolchain/api";
import { interruptSignal } from "./interrupt";

export interface DoctorFlags extends ToolchainChoice {
  readonly format: "text" | "json" | "markdown";
  readonly smokeTest: boolean;
}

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
