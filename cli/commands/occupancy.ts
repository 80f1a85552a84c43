import * as l10n from "@vscode/l10n";
import { Option, type Command } from "commander";
import { wholeNumber } from "../option-values";

interface OccupancyFlags {
  readonly arch: string;
  readonly registers: number;
  readonly block: number;
  readonly shared: number;
  readonly format: "text" | "json";
}

async function printOccupancy({ arch, registers, block, shared, format }: OccupancyFlags): Promise<void> {
  const { ARCHITECTURES, computeOccupancy, findArchitecture } = await import("../../server/src/analysis/occupancy");
  const { describeOccupancy } = await import("../../server/src/features/occupancy-text");
  const architecture = findArchitecture(arch);
  if (!architecture) {
    const known = ARCHITECTURES.map(({ name }) => name).join(", ");
    throw new Error(l10n.t("The limits of '{0}' are not known. Choose one of: {1}.", arch, known));
  }
  const result = computeOccupancy(architecture, { registers, sharedBytes: shared }, block);
  const text = format === "json" ? JSON.stringify(result) : describeOccupancy(architecture, result).join("\n");
  process.stdout.write(`${text}\n`);
}

export function registerOccupancy(program: Command): void {
  program
    .command("occupancy")
    .description(l10n.t("compute how many blocks fit on one multiprocessor, and what limits them"))
    .requiredOption("--arch <name>", l10n.t("the GPU's architecture, such as sm_90"))
    .requiredOption("--registers <count>", l10n.t("registers per thread"), wholeNumber("--registers", 0))
    .requiredOption("--block <threads>", l10n.t("threads per block"), wholeNumber("--block", 0))
    .option(
      "--shared <bytes>",
      l10n.t("shared memory per block, static and dynamic together"),
      wholeNumber("--shared", 0),
      0,
    )
    .addOption(new Option("--format <format>", l10n.t("output format")).choices(["text", "json"]).default("text"))
    .action(printOccupancy);
}
