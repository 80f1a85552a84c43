import * as l10n from "@vscode/l10n";
import type { ToolchainChoice } from "../find/types";
import type { System } from "../system/system";
import { chainOf } from "./chain";
import { checkCompatibility } from "./compatibility-checks";
import { gatherFacts, type Facts } from "./facts";
import { frameworkChecks } from "./framework-checks";
import { checkDriver, checkGpu } from "./hardware-checks";
import { checkPaths } from "./path-check";
import type { Check, DoctorReport } from "./report";
import { runSmokeTest } from "./smoke-test";
import {
  checkCudnn,
  checkCupti,
  checkHostCompiler,
  checkProfiler,
  checkSanitizer,
  checkToolkit,
} from "./software-checks";
import { SEVERITY, skip, type Verdict } from "./verdict";

export interface DoctorOptions extends ToolchainChoice {
  /** Also compile and run a small kernel, which takes a few seconds. */
  readonly smokeTest?: boolean;
  readonly signal?: AbortSignal;
}

/** A cause comes before its effects. */
function runChecks(facts: Facts): Check[] {
  return [
    { id: "driver", title: l10n.t("Driver"), ...checkDriver(facts) },
    { id: "gpu", title: l10n.t("GPU"), ...checkGpu(facts) },
    // A framework brings its own CUDA, so a missing toolkit is not why it sees no GPU.
    ...frameworkChecks(facts),
    { id: "toolkit", title: l10n.t("Toolkit"), ...checkToolkit(facts) },
    { id: "compatibility", title: l10n.t("Compatibility"), ...checkCompatibility(facts) },
    { id: "host-compiler", title: l10n.t("Host compiler"), ...checkHostCompiler(facts) },
    { id: "paths", title: l10n.t("Paths"), ...checkPaths(facts) },
    { id: "cudnn", title: "cuDNN", ...checkCudnn(facts) },
    { id: "cupti", title: "CUPTI", ...checkCupti(facts) },
    { id: "sanitizer", title: l10n.t("Sanitizer"), ...checkSanitizer(facts) },
    { id: "profiler", title: l10n.t("Profiler"), ...checkProfiler(facts) },
  ];
}

async function smokeTest(facts: Facts, checks: readonly Check[], options: DoctorOptions): Promise<Verdict> {
  if (!options.smokeTest) return skip(l10n.t("Not run."));
  // A build would wait for the tool that hangs all over again.
  const somethingHangs =
    facts.diagnosis?.problem === "driver-hung" ||
    facts.search.broken.some(({ hung }) => hung) ||
    facts.compilers.someHung;
  const cannotWork = checks.some(
    ({ id, status }) => status === "fail" && !["driver", "paths", "pytorch", "cupy"].includes(id),
  );
  return somethingHangs || cannotWork
    ? skip(l10n.t("Not run until the other problems are mended."))
    : runSmokeTest(facts, options.signal);
}

/** Examines the installation. It changes nothing outside Warpwise's cache. */
export async function runDoctor(machine: System, options: DoctorOptions = {}): Promise<DoctorReport> {
  const system: System = {
    ...machine,
    run: (request) => machine.run({ ...request, signal: request.signal ?? options.signal }),
  };
  const facts = await gatherFacts(system, {
    toolkit: options.toolkit,
    hostCompiler: options.hostCompiler,
    gpu: options.gpu,
    python: options.python,
  });
  const inOrder = runChecks(facts);
  inOrder.push({ id: "smoke-test", title: l10n.t("Smoke test"), ...(await smokeTest(facts, inOrder, options)) });
  const gravity = ({ status }: Check): number => Math.max(SEVERITY[status], SEVERITY.skip);
  const checks = inOrder.toSorted((a, b) => gravity(b) - gravity(a));

  const { host, query, compilers, search } = facts;
  const first = checks[0]!;
  const status = first.status === "skip" ? "ok" : first.status;
  const compiler = compilers.kind === "found" ? compilers.compiler : undefined;
  return {
    version: 1,
    status,
    rootCause: status === "ok" ? undefined : first.id,
    checks,
    chain: chainOf(facts, checks),
    system: { kind: host.kind, name: host.name, container: host.container },
    gpus: query.kind === "ok" ? query.gpus : [],
    selectedGpu: facts.gpus[0]?.index,
    driver: query.kind === "ok" ? { version: query.driverVersion, cudaCeiling: facts.ceiling } : undefined,
    toolkits: search.toolkits.map((each) => ({
      root: each.root,
      nvcc: each.nvcc,
      version: each.version,
      selected: each === search.selected,
    })),
    variables: facts.variables,
    hostCompiler: compiler && { kind: compiler.kind, path: compiler.path, version: compiler.version },
  };
}
