import type { PredictedKernel } from "../../toolchain/api";
import { absolutePath, inspectFile } from "../../server/src/api";
import type { BuildFlags } from "../build-options";
import { bundle } from "../package";
import { workspaceOf } from "../workspace";

/** What the analyser expects of the kernels in `files`, to set beside a profile. */
export async function predictKernels(
  files: readonly string[],
  { includePath, define }: BuildFlags,
): Promise<PredictedKernel[]> {
  const workspace = workspaceOf({ includePath, define });
  const kernels: PredictedKernel[] = [];
  for (const file of files.filter((name) => /\.cu$/i.test(name))) {
    const { program } = await inspectFile(workspace, absolutePath(file), bundle);
    kernels.push(...(program?.summary.kernels.filter(({ skipped }) => !skipped) ?? []));
  }
  return kernels;
}
