// Runs programs in the real emulator. One cache serves a whole test file, since the runtime takes long to compile.
import path from "node:path";
import { expect } from "vitest";
import type { BuildRequest } from "../../../toolchain/build/types";
import { problemsOf } from "../../../toolchain/report/problems";
import type { RunProgress, RunRequest } from "../../../toolchain/run/options";
import { runProgram } from "../../../toolchain/run/run";
import { shareEmulatorRuntimes } from "../../emulator-runtimes";
import { realSystem } from "../../toolchain/real-machine";

shareEmulatorRuntimes(realSystem().cacheFolder);

export const here = (name: string) => path.join(import.meta.dirname, name);

export async function emulate(build: BuildRequest | string, options: Partial<RunRequest> = {}) {
  let stdout = "";
  const progress: RunProgress[] = [];
  const result = await runProgram(realSystem(), {
    mode: "emulate",
    target: { kind: "source", build: typeof build === "string" ? { files: [build] } : build },
    packageRoot: path.resolve("."),
    console: { kind: "streamed", onOutput: (text, stream) => void (stream === "stdout" && (stdout += text)) },
    ...options,
    onProgress: (each) => (progress.push(each), options.onProgress?.(each)),
  });
  expect(result.status, JSON.stringify(result)).toBe("ran");
  const { report, build: built } = result as Extract<typeof result, { status: "ran" }>;
  const problems = problemsOf(report);
  const spoken = problems.map(({ site, rule }) => `${site?.line} ${rule}`);
  return { stdout, report, built: built!, emulation: report.emulation!, problems, spoken, progress };
}
