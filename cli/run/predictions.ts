import { existsSync, readFileSync } from "node:fs";
import { SCRIPT_FILE, type PredictedKernel } from "../../toolchain/api";
import { absolutePath, inspectFile, pythonHoldsCuda } from "../../server/src/api";
import type { BuildFlags } from "../build-options";
import { bundle } from "../package";
import { workspaceOf } from "../workspace";

function holdsKernels(file: string): boolean {
  return (
    /\.cu$/i.test(file) || (SCRIPT_FILE.test(file) && existsSync(file) && pythonHoldsCuda(readFileSync(file, "utf8")))
  );
}

/** What the analyser expects of the kernels in `files`, to set beside a profile. */
export async function predictKernels(
  files: readonly string[],
  { includePath, define }: BuildFlags,
): Promise<PredictedKernel[]> {
  const workspace = workspaceOf({ includePath, define });
  const kernels: PredictedKernel[] = [];
  for (const file of files.filter(holdsKernels)) {
    const { programs = [] } = await inspectFile(workspace, absolutePath(file), bundle);
    kernels.push(...programs.flatMap(({ summary }) => summary.kernels.filter(({ skipped }) => !skipped)));
  }
  return kernels;
}
