import * as l10n from "@vscode/l10n";
import { build } from "../build/build";
import { explainThrown } from "../build/refusal";
import { explainRuntimeError } from "../find/runtime-errors";
import { excerpt, probe } from "../system/probe";
import type { Facts } from "./facts";
import { fail, ok, skip, type Verdict } from "./verdict";

const PROGRAM = `#include <cstdio>

__global__ void addIndices(int* sum) { atomicAdd(sum, threadIdx.x); }

int main() {
  int sum = 0;
  int* onGpu = nullptr;
  cudaError_t error = cudaMalloc(&onGpu, sizeof sum);
  if (!error) error = cudaMemset(onGpu, 0, sizeof sum);
  if (!error) {
    addIndices<<<1, 64>>>(onGpu);
    error = cudaGetLastError();
  }
  if (!error) error = cudaMemcpy(&sum, onGpu, sizeof sum, cudaMemcpyDeviceToHost);
  cudaFree(onGpu);
  std::printf("error %d sum %d\\n", error, sum);
}
`;
const EXPECTED_SUM = (63 * 64) / 2;
const BUILD_LIMIT_MS = 45_000;

/** Builds a small kernel as the user's own would be built, and runs it if there is a GPU. */
export async function runSmokeTest({ system, choice, gpus }: Facts, signal: AbortSignal | undefined): Promise<Verdict> {
  const file = system.path.join(system.cacheFolder, "smoke-test.cu");
  try {
    await system.files.write(file, PROGRAM);
  } catch (error) {
    return fail("cache-unwritable", explainThrown(error));
  }
  const limit = AbortSignal.timeout(BUILD_LIMIT_MS);
  const built = await build(system, {
    ...choice,
    files: [file],
    rebuild: true,
    signal: signal ? AbortSignal.any([signal, limit]) : limit,
  });
  const askForum = l10n.t("Mend the other problems first. If there are none, copy the report into a forum post.");
  if (signal?.aborted) return skip(l10n.t("It was stopped."));
  if (built.status === "refused") return fail("smoke-test-build", built.explanation);
  if (built.status === "aborted")
    return fail("smoke-test-build", {
      cause: l10n.t("nvcc did not finish a small kernel in {0} seconds.", BUILD_LIMIT_MS / 1000),
      cure: askForum,
    });
  if (built.status === "failed") {
    const {
      cause = l10n.t("A small kernel does not compile."),
      cure = askForum,
      command,
    } = built.diagnostics.find((each) => each.severity === "error" && each.cause) ?? {};
    return fail("smoke-test-build", { cause, cure, command }, excerpt(built.output));
  }
  if (gpus.length === 0) return skip(l10n.t("A small kernel compiles, but there is no GPU to run it on."));

  const run = await probe(system, built.executable, [], { env: built.runEnvironment, signal });
  if (signal?.aborted) return skip(l10n.t("It was stopped."));
  const [, code, sum] = /^error (\d+) sum (-?\d+)/m.exec(run.stdout) ?? [];
  if (code === "0" && Number(sum) === EXPECTED_SUM)
    return ok(l10n.t("A small kernel compiled, ran on the GPU and gave the right answer."));
  const known = explainRuntimeError(Number(code));
  const cause =
    run.outcome === "timed-out"
      ? l10n.t("A small kernel compiles, but its run did not end in time.")
      : l10n.t("A small kernel compiles, but does not run correctly.");
  return fail(
    "smoke-test-run",
    known ?? { cause, cure: askForum },
    known ? `${known.name} (${known.code})` : excerpt(run.output || (run.signal ?? run.stderr)),
  );
}
