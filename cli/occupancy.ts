// `warpwise occupancy`, from flags to output.
import * as l10n from "@vscode/l10n";
import { ARCHITECTURES, computeOccupancy, describeOccupancy, findArchitecture } from "../server/src/api";

export interface OccupancyFlags {
  readonly arch: string;
  readonly registers: number;
  readonly block: number;
  readonly shared: number;
  readonly format: "text" | "json";
}

export function printOccupancy({ arch, registers, block, shared, format }: OccupancyFlags): void {
  const architecture = findArchitecture(arch);
  if (!architecture) {
    const known = ARCHITECTURES.map(({ name }) => name).join(", ");
    throw new Error(l10n.t("The limits of '{0}' are not known. Choose one of: {1}.", arch, known));
  }
  const result = computeOccupancy(architecture, { registers, sharedBytes: shared }, block);
  const text = format === "json" ? JSON.stringify(result) : describeOccupancy(architecture, result).join("\n");
  process.stdout.write(`${text}\n`);
}
