// The toolkit, its host compiler, and its optional parts.
import * as l10n from "@vscode/l10n";
import { compilerFit, type CompilerLimits } from "../find/compiler-limits";
import { installComponentCommand, installCudnn, installHostCompiler, installToolkit } from "../find/cures";
import { explainMissingCompiler, explainMissingToolkit, suitableCudaMajor } from "../find/toolchain";
import { isWorking } from "../find/toolkits";
import type { CompilerIdentity, Toolkit } from "../find/types";
import { isAtLeast, majorOf } from "../find/versions";
import { quote } from "../system/shell";
import type { Facts } from "./facts";
import { fail, ok, skip, warn, type Verdict } from "./verdict";

const OLDEST_CUDA = "11.0";

export function checkToolkit({ search, toolkit, host, choice, gpus, ceiling, lacksRuntimeHeader }: Facts): Verdict {
  const major = suitableCudaMajor(gpus, ceiling);
  const [first] = search.byCompiler.values();
  if (first && !isWorking(first) && !choice.toolkit) {
    const cause = first.hung
      ? l10n.t("{0} hangs.", first.nvcc)
      : l10n.t("{0} does not answer as nvcc does.", first.nvcc);
    const cure = toolkit
      ? { cure: l10n.t("Remove it, or put {0} before it on PATH. Warpwise uses that one meanwhile.", toolkit.nvcc) }
      : installToolkit(host, major);
    return (toolkit ? warn : fail)("toolkit-broken", { cause, ...cure }, first.detail);
  }
  if (!toolkit)
    return fail(
      choice.toolkit ? "toolkit-choice-absent" : "toolkit-absent",
      explainMissingToolkit(host, choice, major),
    );
  if (lacksRuntimeHeader)
    return fail("toolkit-incomplete", {
      cause: l10n.t("CUDA {0} in {1} has nvcc but not the runtime's headers.", toolkit.version, toolkit.root),
      cure: l10n.t("Install the rest of the toolkit."),
      command: installComponentCommand(host, toolkit, "cuda-cudart-dev", "cuda-cudart-dev"),
    });
  if (!isAtLeast(toolkit.version, OLDEST_CUDA))
    return warn("toolkit-too-old", {
      cause: l10n.t(
        "Warpwise needs CUDA {0} or later. With {1}, a build may fail and a run cannot be traced.",
        OLDEST_CUDA,
        toolkit.version,
      ),
      ...installToolkit(host, Math.max(major, majorOf(OLDEST_CUDA))),
    });
  const others = search.toolkits.filter((each) => each !== toolkit).map((each) => each.version);
  return ok(
    others.length === 0
      ? l10n.t("CUDA {0} in {1}.", toolkit.fullVersion, toolkit.root)
      : l10n.t("CUDA {0} in {1}. Also installed: {2}.", toolkit.fullVersion, toolkit.root, others.join(", ")),
  );
}

export function compilerName({ kind, version }: CompilerIdentity): string {
  return `${kind === "msvc" ? "MSVC" : kind} ${version}`;
}

function newestOfKind({ kind }: CompilerIdentity, { newestGcc, newestClang, newestMsvc = 0 }: CompilerLimits): string {
  return { gcc: `gcc ${newestGcc}`, clang: `clang ${newestClang}`, msvc: `MSVC ${(newestMsvc / 100).toFixed(2)}` }[
    kind
  ];
}

function checkUnsupported(
  { host, compilers, choice, gpus, ceiling }: Facts,
  toolkit: Toolkit,
  compiler: CompilerIdentity,
): Verdict | undefined {
  const fit = compilerFit(compiler, compilers.limits);
  if (fit === "too-old")
    return fail("host-compiler-too-old", {
      cause: l10n.t("{0} is too old for CUDA {1}.", compilerName(compiler), toolkit.version),
      ...installHostCompiler(host),
    });
  if (fit !== "too-new") return undefined;
  const cause = l10n.t(
    "{0} is too new for CUDA {1}, which takes up to {2}.",
    compilerName(compiler),
    toolkit.version,
    newestOfKind(compiler, compilers.limits),
  );
  // Today's Visual Studio 2022 is itself too new for a toolkit before 12.4.
  const needsNewerToolkit = compiler.kind === "msvc" && (compilers.limits.newestMsvc ?? Infinity) < 1940;
  const cure = choice.hostCompiler
    ? { cure: l10n.t("Clear the choice of host compiler, so that a supported one is looked for.") }
    : needsNewerToolkit
      ? installToolkit(host, suitableCudaMajor(gpus, ceiling))
      : installHostCompiler(host, compilers.limits.newestGcc);
  return fail("host-compiler-too-new", { cause, ...cure });
}

export function checkHostCompiler(facts: Facts): Verdict {
  const { compilers, toolkit, host, system, clashingGlibc } = facts;
  if (compilers.kind === "missing")
    return fail(
      `host-compiler-${compilers.problem}`,
      explainMissingCompiler(host, compilers.problem, compilers.detail),
      compilers.detail,
    );
  const { compiler, unfitDefault, limits } = compilers;
  const name = compilerName(compiler);
  if (!toolkit) return skip(l10n.t("{0} is installed, but there is no toolkit to check it against.", name));
  const unsupported = checkUnsupported(facts, toolkit, compiler);
  if (unsupported) return unsupported;

  // conda's compiler brings a glibc of its own.
  if (clashingGlibc && !compiler.path.includes("-conda-"))
    return fail("glibc-too-new", {
      cause: l10n.t(
        "glibc {0} clashes with the headers of CUDA {1}, so nothing compiles.",
        clashingGlibc,
        toolkit.version,
      ),
      ...installToolkit(host),
    });
  if (unfitDefault?.is32Bit)
    return warn("default-compiler-32-bit", {
      cause: l10n.t(
        "The cl.exe on PATH is the 32-bit one, so nvcc in a terminal dies with 0xC0000005. Warpwise uses the 64-bit one.",
      ),
      cure: l10n.t('For nvcc alone, open the "x64 Native Tools Command Prompt".'),
    });
  if (unfitDefault)
    return warn("default-compiler-unsupported", {
      cause: l10n.t(
        "CUDA {0} does not support the default compiler, {1}, so nvcc in a terminal fails. Warpwise uses {2}.",
        toolkit.version,
        compilerName(unfitDefault),
        name,
      ),
      cure: l10n.t("For nvcc alone, name the supported compiler with -ccbin."),
      command: `nvcc -ccbin ${quote(system.platform, compiler.path)} program.cu`,
    });
  if (compilerFit(compiler, limits) === "unknown")
    return warn("host-compiler-unknown", {
      cause: l10n.t("It is not known whether CUDA {0} supports {1}.", toolkit.version, name),
      cure: l10n.t("Run the smoke test, which tries it."),
    });
  return ok(l10n.t("{0} ({1}), which CUDA {2} supports.", name, compiler.path, toolkit.version));
}

export function checkCudnn({ cudnn, toolkit, host }: Facts): Verdict {
  if (!toolkit) return skip(l10n.t("This needs a toolkit."));
  if (!cudnn) return skip(l10n.t("Not installed. Only programs that include cudnn.h need it."));
  const { version, cudaMajor, includeFolder } = cudnn;
  const reinstall = installCudnn(host, toolkit);
  if (!version)
    return warn("cudnn-unreadable", {
      cause: l10n.t("The cuDNN headers in {0} do not give a version.", includeFolder),
      ...reinstall,
    });
  // CUDA 12 came with cuDNN 8.8, and CUDA 13 with 9.12.
  const [major = 0, minor = 0] = version.split(".").map(Number);
  const least = { 11: 800, 12: 808, 13: 912 }[majorOf(toolkit.version)] ?? 0;
  if (cudaMajor && cudaMajor !== majorOf(toolkit.version))
    return warn("cudnn-mismatch", {
      cause: l10n.t("cuDNN {0} is built for CUDA {1}, not for CUDA {2}.", version, cudaMajor, toolkit.version),
      ...reinstall,
    });
  if (major * 100 + minor < least)
    return warn("cudnn-too-old", {
      cause: l10n.t("cuDNN {0} is too old for CUDA {1}.", version, toolkit.version),
      ...reinstall,
    });
  if (!cudnn.libraryFolder)
    return warn("cudnn-incomplete", {
      cause: l10n.t("cuDNN {0} has its headers in {1}, but its library was not found.", version, includeFolder),
      ...reinstall,
    });
  return ok(
    cudaMajor
      ? l10n.t("cuDNN {0}, built for CUDA {1}.", version, cudaMajor)
      : l10n.t("cuDNN {0} in {1}. Its files do not say which CUDA it was built for.", version, includeFolder),
  );
}

function checkPart(
  { toolkit, host }: Facts,
  problem: string,
  place: string | undefined,
  cause: string,
  conda: string,
  nvidia: string,
): Verdict {
  if (!toolkit) return skip(l10n.t("This needs a toolkit."));
  if (place) return ok(place);
  return warn(problem, {
    cause,
    cure: l10n.t("Add it with the toolkit's installer or package manager."),
    command: installComponentCommand(host, toolkit, conda, nvidia),
  });
}

export function checkCupti(facts: Facts): Verdict {
  const cause = l10n.t("CUPTI is not installed, so a run shows its wall time but not its kernels.");
  return checkPart(
    facts,
    "cupti-absent",
    facts.toolkit?.cupti?.libraryFolder,
    cause,
    "cuda-cupti-dev",
    "cuda-cupti-dev",
  );
}

export function checkSanitizer(facts: Facts): Verdict {
  const cause = l10n.t("compute-sanitizer is not installed, so a run cannot be checked for memory errors and races.");
  return checkPart(
    facts,
    "sanitizer-absent",
    facts.toolkit?.tools["compute-sanitizer"],
    cause,
    "cuda-sanitizer-api",
    "cuda-sanitizer",
  );
}

export function checkProfiler(facts: Facts): Verdict {
  const cause = l10n.t("Nsight Compute (ncu) is not installed, so a run cannot be profiled.");
  const verdict = checkPart(
    facts,
    "profiler-absent",
    facts.toolkit?.tools.ncu,
    cause,
    "nsight-compute",
    "cuda-nsight-compute",
  );
  // Tutorials still teach nvprof, and this is where someone who misses it will look.
  const nvprof = [
    l10n.t("nvprof is retired: it does not support GPUs from sm_80 on, and CUDA 13 no longer has it."),
    l10n.t(
      "Every run with Warpwise shows the same timings. For more, use Nsight Systems (nsys) or Nsight Compute (ncu).",
    ),
  ];
  return verdict.status === "skip" ? verdict : { ...verdict, detail: nvprof.join("\n") };
}
