import * as l10n from "@vscode/l10n";
import type { UnboundedBlock } from "../analysis/checks/block-sizes";
import type { InvalidLaunch } from "../analysis/facts";
import { AXIS_NAMES } from "../analysis/values/basis";
import type { ProgramFacts } from "../analysis/facts";
import { namesIn } from "../analysis/interpreter/shapes";
import { descendants } from "../syntax/walk";
import { mendLaunch } from "./fixes/grids";
import { CLEAR, withBuffer } from "./support/examples";
import { functionAt, sourceOf } from "./support/code";
import { defineRule, hostFaults, type Description } from "./support/rule";

function messageFor({ problem, case: each }: InvalidLaunch): string {
  switch (problem.kind) {
    case "too-many-threads":
      return l10n.t(
        "This launch asks for {0} threads in a block, and the limit is 1024, so the kernel never runs. Use more blocks of fewer threads.",
        problem.threads,
      );
    case "over-bounds":
      return l10n.t(
        "This launch asks for {0} threads in a block, but the kernel's __launch_bounds__ allow {1}, so it never runs.",
        problem.threads,
        problem.limit,
      );
    case "swapped":
      return l10n.t(
        "Grid and block look swapped: the number of threads in a block grows with the data, and the launch fails above 1024. The number of blocks comes first.",
      );
    case "extent":
      return problem.of === "grid"
        ? l10n.t(
            "The grid has {0} blocks along {1}, and the limit is {2}, so the kernel never runs.",
            problem.value,
            AXIS_NAMES[problem.axis]!,
            problem.limit,
          )
        : l10n.t(
            "The block has {0} threads along {1}, and the limit is {2}, so the kernel never runs.",
            problem.value,
            AXIS_NAMES[problem.axis]!,
            problem.limit,
          );
    case "zero":
      if (problem.of === "grid" && each.scenario.rounding[problem.axis]?.direction === "down")
        return l10n.t(
          "The grid has 0 blocks along {0}, so the kernel never runs. Round the number of blocks up.",
          AXIS_NAMES[problem.axis]!,
        );
      return problem.of === "grid"
        ? l10n.t(
            "The grid has 0 blocks along {0}, so the kernel never runs. Every dimension must be at least 1, an unused one too.",
            AXIS_NAMES[problem.axis]!,
          )
        : l10n.t(
            "The block has 0 threads along {0}, so the kernel never runs. An unused dimension is 1.",
            AXIS_NAMES[problem.axis]!,
          );
    case "too-much-shared":
      return l10n.t(
        "A block needs {0} bytes of shared memory here, and the limit is {1}, so the kernel never runs. Use less; above 48 KB, dynamic shared memory must be allowed with cudaFuncSetAttribute.",
        problem.bytes,
        problem.limit,
      );
    case "not-cooperative":
      return l10n.t(
        "The kernel waits for its whole grid, which only a cooperative launch allows, so it fails. Launch it with cudaLaunchCooperativeKernel, or split it into two kernels.",
      );
    case "unsized-shared":
      return l10n.t(
        "The kernel uses the extern __shared__ array {0}, but this launch gives it 0 bytes. Pass its size as the third value between <<< and >>>.",
        problem.array,
      );
  }
}

function describeUnbounded({ launch, threads, assumptions, isTyped }: UnboundedBlock): Description {
  return {
    at: launch.configuration[1]!,
    assumes: [isTyped ? "chosen-input" : "unseen-caller"],
    message: l10n.t(
      "With {0}, this launch asks for {1} threads in a block, and the limit is 1024, so the kernel never runs. Cap the block and loop over the rest, or check the size.",
      assumptions.map(({ name, value }) => `${name} = ${value}`).join(", "),
      threads,
    ),
  };
}

/** The program compares its amount of shared memory with a limit that it has from the device. */
function isTestedFirst({ launch, problem }: InvalidLaunch, facts: ProgramFacts): boolean {
  const [, , bytes] = launch.configuration;
  const name = problem.kind === "too-much-shared" && bytes && sourceOf(facts, bytes);
  const owner = name && functionAt(facts, launch.span);
  const isDeviceLimit = (word: string): boolean => /sharedMemPerBlock|MaxSharedMemoryPerBlock/.test(word);
  if (!owner || ![...namesIn(owner)].some(isDeviceLimit)) return false;
  return descendants(owner).some((node) => node.kind === "if" && namesIn(node.condition).has(name));
}

function describeInvalid({ launch, case: each, problem }: InvalidLaunch): Description {
  return {
    at: { ...launch.configuration[0]!, last: launch.configuration.at(-1)!.last },
    assumes: [problem.kind === "swapped" && each.scenario.block?.basis !== 0 && "intent"],
    message: messageFor({ launch, case: each, problem }),
    related: [
      problem.kind === "zero" ? [each.divisions[problem.axis], l10n.t("this division gives 0")] : undefined,
      problem.kind === "not-cooperative" ? [problem.barrier, l10n.t("the barrier")] : undefined,
      problem.kind === "unsized-shared" ? [problem.declaration, l10n.t("declared here")] : undefined,
    ],
  };
}

export const invalidLaunch = defineRule<InvalidLaunch | UnboundedBlock>({
  id: "invalid-launch",
  group: "host",
  severity: "error",
  hidesContents: true,
  doc: () => ({
    summary: l10n.t("The GPU will refuse this launch, or the kernel lacks the shared memory it uses."),
    why: l10n.t(
      "A launch returns no error by itself. With too many threads, a zero dimension or too much shared memory, the kernel does not run at all, and the program goes on with old data.",
    ),
    limits: l10n.t(
      "It goes by the limits that all current GPUs share, and by the program's own values. A block that grows with a side of a caller's tensor, or a lone block with a typed length, is reported too, unless a check limits it. A launch can also fail for want of registers, which only the compiler knows.",
    ),
    bad: withBuffer(CLEAR, 4096, "clear<<<1, n>>>(v, n);"),
    good: withBuffer(CLEAR, 4096, "clear<<<n / 256, 256>>>(v, n);"),
  }),

  check: (facts) => [
    ...facts.invalidLaunches.filter((each) => !isTestedFirst(each, facts)),
    ...hostFaults(facts, "unbounded-block"),
  ],

  describe: (witness) => ("problem" in witness ? describeInvalid(witness) : describeUnbounded(witness)),

  fix: (witness, facts) => ("problem" in witness ? mendLaunch(witness, facts) : undefined),
});
