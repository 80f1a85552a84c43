// The toolkit against the driver, and against the GPU's architecture.
import * as l10n from "@vscode/l10n";
import { architectureFor } from "../build/target";
import { installDriver, installToolkit, NEWEST_KNOWN_CUDA } from "../find/cures";
import { suitableCudaMajor } from "../find/toolchain";
import type { Explanation, Gpu, Toolkit } from "../find/types";
import { architectureNumber, isAtLeast, majorOf } from "../find/versions";
import { joinSentences } from "../system/sentences";
import type { Facts } from "./facts";
import { fail, ok, skip, warn, worst, type Verdict } from "./verdict";

const LEAST_DRIVER: Readonly<Record<number, { linux: string; windows: string }>> = {
  11: { linux: "450.80.02", windows: "452.39" },
  12: { linux: "525.60.13", windows: "528.33" },
  13: { linux: "580", windows: "580" },
};

/** An installed toolkit that would do is a quicker cure than any download. */
function switchToolkit({ search, gpus, ceiling }: Facts): Omit<Explanation, "cause"> | undefined {
  const other = search.toolkits.find(
    (toolkit) =>
      toolkit !== search.selected &&
      ceiling !== undefined &&
      majorOf(toolkit.version) <= majorOf(ceiling) &&
      gpus.every((gpu) => !gpu.architecture || toolkit.architectures.includes(gpu.architecture)),
  );
  return (
    other && {
      cure: l10n.t(
        "Use CUDA {0}, which is installed in {1}: pick it in the status bar, or pass --toolkit {0}.",
        other.version,
        other.root,
      ),
    }
  );
}

function checkDriverFit(facts: Facts): Verdict {
  const { query, toolkit, ceiling, host } = facts;
  if (query.kind !== "ok" || !toolkit) return skip(l10n.t("This needs both a driver and a toolkit."));
  if (ceiling && isAtLeast(ceiling, toolkit.version)) return ok(l10n.t("The driver runs CUDA {0}.", toolkit.version));

  // WSL uses the Windows driver, with its numbers.
  const least = LEAST_DRIVER[majorOf(toolkit.version)]?.[host.kind === "linux" ? "linux" : "windows"];
  const isBelowLeast = least && query.driverVersion && !isAtLeast(query.driverVersion, least);
  if (isBelowLeast || (ceiling && majorOf(ceiling) < majorOf(toolkit.version)))
    return fail("driver-too-old", {
      cause: least
        ? l10n.t(
            "Driver {0} is too old for CUDA {1}, which needs {2} or later. Programs will fail with error 35.",
            query.driverVersion ?? "?",
            toolkit.version,
            least,
          )
        : l10n.t(
            "The driver runs CUDA up to {0}, so it is too old for CUDA {1}. Programs will fail with error 35.",
            ceiling!,
            toolkit.version,
          ),
      ...(switchToolkit(facts) ?? installDriver(host)),
    });
  if (ceiling)
    return warn("toolkit-newer-than-driver", {
      cause: l10n.t(
        "CUDA {0} is newer than the driver's {1}. Machine code for this GPU runs, and Warpwise builds that; PTX fails with error 222.",
        toolkit.version,
        ceiling,
      ),
      ...installDriver(host),
    });
  if (least && query.driverVersion) return ok(l10n.t("The driver runs CUDA {0}.", toolkit.version));
  return warn("compatibility-unknown", {
    cause: l10n.t("It is not known whether this driver runs CUDA {0}.", toolkit.version),
    cure: l10n.t("Run the smoke test, which tries it."),
  });
}

function checkOneArchitecture(facts: Facts, toolkit: Toolkit, { name, architecture }: Gpu): Verdict {
  // An nvcc too old to list its architectures is from before 11.1.
  const isTooOldForCuda13 = architecture && majorOf(toolkit.version) >= 13 && architectureNumber(architecture) < 75;
  if (!architecture || (toolkit.architectures.length === 0 && !isTooOldForCuda13))
    return warn("architecture-unknown", {
      cause: l10n.t("It is not known whether CUDA {0} can build for the {1}.", toolkit.version, name),
      cure: l10n.t("Run the smoke test, which tries it."),
    });
  const used = isTooOldForCuda13 ? undefined : architectureFor(toolkit, architecture);
  if (used === architecture) return ok(l10n.t("CUDA {0} builds for {1}.", toolkit.version, architecture));
  if (!used)
    return fail("gpu-too-old", {
      cause: l10n.t(
        "CUDA {0} cannot build for the {1} ({2}): it starts at {3}.",
        toolkit.version,
        name,
        architecture,
        toolkit.architectures[0] ?? "sm_75",
      ),
      ...(switchToolkit(facts) ?? installToolkit(facts.host, suitableCudaMajor(facts.gpus, facts.ceiling))),
    });
  return warn("gpu-too-new", {
    cause: l10n.t(
      "CUDA {0} is older than the {1} ({2}). Warpwise builds for {3}, which the driver adapts, but libraries may fail with error 209.",
      toolkit.version,
      name,
      architecture,
      used,
    ),
    ...(switchToolkit(facts) ?? installToolkit(facts.host, facts.ceiling ? majorOf(facts.ceiling) : NEWEST_KNOWN_CUDA)),
  });
}

export function checkCompatibility(facts: Facts): Verdict {
  const { toolkit, gpus } = facts;
  const driver = checkDriverFit(facts);
  const architectures = toolkit ? gpus.map((gpu) => checkOneArchitecture(facts, toolkit, gpu)) : [];
  // No new driver helps a GPU that the toolkit has dropped, so that comes first.
  const gravest = worst([...architectures, driver]);
  return gravest.status === "ok"
    ? ok(joinSentences([...new Set([driver, ...architectures].map(({ summary }) => summary))]))
    : gravest;
}
