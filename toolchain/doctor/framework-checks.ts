// PyTorch and CuPy against the driver, the GPU and nvcc. Each check names the first cause that holds, and no other.
import * as l10n from "@vscode/l10n";
import { installDriver, installToolkit, NEWEST_KNOWN_CUDA, type Cure } from "../find/cures";
import { suitableCudaMajor } from "../find/toolchain";
import type { Explanation, Gpu } from "../find/types";
import { architectureNumber, majorOf } from "../find/versions";
import type { Trial } from "../python/frameworks";
import { cupyPackages, type Installation } from "../python/installation";
import { explainMissingPython } from "../python/interpreter";
import { commandLine, quote } from "../system/shell";
import type { Facts } from "./facts";
import type { Check } from "./report";
import { fail, ok, skip, warn, type Verdict } from "./verdict";

/** PyTorch's builds, newest first, with the GPUs that each runs on. */
const TORCH_BUILDS = [
  { index: "cu130", cuda: "13.0", oldest: 75, newest: Infinity },
  { index: "cu128", cuda: "12.8", oldest: 75, newest: 129 },
  { index: "cu126", cuda: "12.6", oldest: 50, newest: 90 },
  { index: "cu118", cuda: "11.8", oldest: 50, newest: 90 },
] as const;
const OLDEST_CUPY_CUDA = 11;

type TorchBuild = (typeof TORCH_BUILDS)[number];

function pip({ system }: Facts, { interpreter }: Installation, ...args: string[]): string {
  return commandLine(system.platform, interpreter, ["-m", "pip", ...args]);
}

function numbersOf(gpus: readonly Gpu[]): number[] {
  return gpus.flatMap(({ architecture }) => (architecture ? architectureNumber(architecture) : []));
}

/** Those that the driver and every GPU can run. The one that suits nvcc too comes first. */
function fittingBuilds({ gpus, ceiling, toolkit }: Facts): TorchBuild[] {
  const suitsNvcc = ({ cuda }: TorchBuild): number => Number(majorOf(cuda) === majorOf(toolkit?.version ?? ""));
  return TORCH_BUILDS.filter(
    ({ cuda, oldest, newest }) =>
      majorOf(cuda) <= majorOf(ceiling ?? cuda) && numbersOf(gpus).every((each) => each >= oldest && each <= newest),
  ).sort((a, b) => suitsNvcc(b) - suitsNvcc(a));
}

function installTorch(facts: Facts, installation: Installation, build = fittingBuilds(facts)[0]): Cure {
  if (facts.host.isJetson) return { cure: l10n.t("Install NVIDIA's own PyTorch for this Jetson's JetPack.") };
  if (numbersOf(facts.gpus).some((each) => each < TORCH_BUILDS.at(-1)!.oldest))
    return { cure: l10n.t("No current PyTorch is built for a GPU this old. Run on the CPU, or on a newer GPU.") };
  if (!build) return installDriver(facts.host);
  // These are built against one PyTorch, and pip takes any build of a version for the one that is asked for.
  const names = ["torch", ...["torchvision", "torchaudio"].filter((name) => name in installation.packages)];
  return {
    cure: l10n.t("Install the PyTorch that is built for CUDA {0}.", build.cuda),
    command: [
      pip(facts, installation, "uninstall", "-y", ...names),
      pip(facts, installation, "install", ...names, "--index-url", `https://download.pytorch.org/whl/${build.index}`),
    ].join("\n"),
  };
}

/** Machine code runs on later GPUs of its generation, and PTX on all later ones. */
function isBuiltFor(architectures: readonly string[], gpu: string): boolean {
  const wanted = architectureNumber(gpu);
  return architectures.some((each) => {
    const built = architectureNumber(each);
    if (each.endsWith("a")) return built === wanted;
    return built <= wanted && (each.startsWith("compute") || Math.floor(built / 10) === Math.floor(wanted / 10));
  });
}

function importFailure(name: string, problem: string, { hasHung, complaint }: Trial, cure: Cure): Verdict {
  const cause = hasHung ? l10n.t("Importing {0} hangs.", name) : l10n.t("{0} cannot be imported.", name);
  return fail(problem, { cause, ...cure }, complaint);
}

function needsGpu(name: string): Verdict {
  return skip(l10n.t("{0} is installed, and needs a working GPU and driver.", name));
}

function checkNvccOfTorch(facts: Facts, installation: Installation, name: string, cuda: string): Verdict | undefined {
  const { toolkit, search, host, system } = facts;
  if (!toolkit || majorOf(toolkit.version) === majorOf(cuda)) return undefined;
  const cause = l10n.t(
    "{0} is built for CUDA {1}, but nvcc is that of CUDA {2}. It runs, but its extensions fail to build or to load.",
    name,
    cuda,
    toolkit.version,
  );
  const other = search.toolkits.find(({ version }) => majorOf(version) === majorOf(cuda));
  const build = fittingBuilds(facts).find((each) => majorOf(each.cuda) === majorOf(toolkit.version));
  const home = other && quote(system.platform, other.root);
  const cure = other
    ? {
        cure: l10n.t("Point CUDA_HOME at CUDA {0}, which is installed.", other.version),
        command: system.platform === "windows" ? `Set-Item Env:CUDA_HOME ${home}` : `export CUDA_HOME=${home}`,
      }
    : build
      ? installTorch(facts, installation, build)
      : installToolkit(host, majorOf(cuda));
  return warn("pytorch-nvcc-mismatch", { cause, ...cure });
}

function checkTorch(facts: Facts, installation: Installation, trial: Trial | undefined): Verdict {
  const { gpus, ceiling } = facts;
  if (!installation.torch || !trial) return skip(l10n.t("Not installed in {0}.", installation.interpreter));
  const { version, cuda, hip } = installation.torch;
  const name = `PyTorch ${version}`;
  if (gpus.length === 0) return needsGpu(name);
  const cure = installTorch(facts, installation);
  if (!cuda)
    return fail("pytorch-without-cuda", {
      cause: hip
        ? l10n.t("{0} is built for AMD's GPUs, so it cannot use this one.", name)
        : l10n.t("{0} is built for the CPU only, so torch.cuda.is_available() is False.", name),
      ...cure,
    });
  if (ceiling && majorOf(ceiling) < majorOf(cuda) && !trial.isAvailable)
    return fail("pytorch-newer-than-driver", {
      cause: l10n.t(
        "{0} is built for CUDA {1}, but the driver runs CUDA up to {2}, so torch.cuda.is_available() is False.",
        name,
        cuda,
        ceiling,
      ),
      ...cure,
    });
  if (!trial.isImported) return importFailure(name, "pytorch-broken", trial, cure);
  const { architectures } = trial;
  const unfit = gpus.find(
    (gpu) => gpu.architecture && architectures.length > 0 && !isBuiltFor(architectures, gpu.architecture),
  );
  if (unfit)
    return fail("pytorch-not-built-for-gpu", {
      cause: l10n.t(
        "{0} has no code for the {1} ({2}), only for {3}. Its kernels fail with error 209.",
        name,
        unfit.name,
        unfit.architecture!,
        architectures.join(", "),
      ),
      ...cure,
    });
  if (!trial.isAvailable) return fail("pytorch-sees-no-gpu", seesNoGpu(name), trial.complaint);
  return (
    checkNvccOfTorch(facts, installation, name, cuda) ??
    ok(l10n.t("{0} in {1} sees the GPU.", name, installation.interpreter))
  );
}

function seesNoGpu(name: string): Explanation {
  return {
    cause: l10n.t("{0} suits this driver and GPU, but cannot start CUDA.", name),
    cure: l10n.t(
      "If the smoke test fails too, mend that first. After a suspend or a driver update, restart the machine.",
    ),
  };
}

function checkCupy(facts: Facts, installation: Installation, trial: Trial): Verdict {
  const { gpus, ceiling, toolkit, search, host } = facts;
  const packages = cupyPackages(installation);
  const [{ name: distribution = "", version = "", cudaMajor = undefined } = {}] = packages;
  const name = `CuPy ${version} (${distribution})`;
  if (gpus.length === 0) return needsGpu(name);

  const newest = suitableCudaMajor(gpus, ceiling);
  const major = Math.min(newest, toolkit ? majorOf(toolkit.version) : Infinity);
  const cure =
    major < OLDEST_CUPY_CUDA
      ? installDriver(host)
      : {
          cure: l10n.t("Install the CuPy that is built for CUDA {0}, and no other.", major),
          command: [
            pip(facts, installation, "uninstall", "-y", ...packages.map((each) => each.name)),
            pip(facts, installation, "install", `cupy-cuda${major}x`),
          ].join("\n"),
        };
  const failure = (problem: string, cause: string, remedy: Cure = cure): Verdict =>
    fail(problem, { cause, ...remedy }, trial.complaint);
  if (packages.length > 1)
    return failure(
      "cupy-installed-twice",
      l10n.t(
        "Several builds of CuPy are installed over one another: {0}.",
        packages.map((each) => each.name).join(", "),
      ),
    );
  if (distribution.includes("rocm"))
    return failure("cupy-without-cuda", l10n.t("{0} is built for AMD's GPUs, so it cannot use this one.", name));
  if (cudaMajor && ceiling && majorOf(ceiling) < cudaMajor && !trial.isAvailable)
    return failure(
      "cupy-newer-than-driver",
      l10n.t("{0} is built for CUDA {1}, but the driver runs CUDA up to {2}.", name, cudaMajor, ceiling),
    );
  const unfit = gpus.find(
    (gpu) => cudaMajor && suitableCudaMajor([gpu], undefined) < Math.min(cudaMajor, NEWEST_KNOWN_CUDA),
  );
  if (unfit)
    return failure(
      "cupy-not-built-for-gpu",
      l10n.t("{0} is built for CUDA {1}, which has dropped the {2}.", name, cudaMajor!, unfit.name),
    );
  if (trial.isAvailable) return ok(l10n.t("{0} in {1} sees the GPU.", name, installation.interpreter));
  const lacksLibrary = /nvrtc|cudart|\.so\b|DLL/i.test(trial.complaint);
  if (cudaMajor && lacksLibrary && !search.toolkits.some((each) => majorOf(each.version) === cudaMajor))
    return toolkit
      ? failure(
          "cupy-toolkit-mismatch",
          l10n.t("{0} needs the libraries of CUDA {1}, but the toolkit is CUDA {2}.", name, cudaMajor, toolkit.version),
          major === majorOf(toolkit.version) ? cure : installToolkit(host, cudaMajor),
        )
      : failure(
          "cupy-without-toolkit",
          l10n.t("{0} needs the libraries of CUDA {1}, and no toolkit is installed.", name, cudaMajor),
          installToolkit(host, cudaMajor),
        );
  return trial.isImported
    ? fail("cupy-sees-no-gpu", seesNoGpu(name), trial.complaint)
    : importFailure(name, "cupy-broken", trial, cure);
}

/** None on a machine with no Python. */
export function frameworkChecks(facts: Facts): Check[] {
  const { installation, torch, cupy } = facts.frameworks;
  const pytorch = { id: "pytorch", title: "PyTorch" } as const;
  if (!installation)
    return facts.choice.python
      ? [{ ...pytorch, ...fail("python-choice-absent", explainMissingPython(facts.choice)) }]
      : [];
  return [
    { ...pytorch, ...checkTorch(facts, installation, torch) },
    ...(cupy ? [{ id: "cupy", title: "CuPy", ...checkCupy(facts, installation, cupy) } as const] : []),
  ];
}
