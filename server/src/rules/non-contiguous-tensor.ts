import * as l10n from "@vscode/l10n";
import type { IgnoredStrides } from "../analysis/checks/borrowed";
import type { ProgramFacts } from "../analysis/facts";
import { groupBy } from "../source/grouping";
import { demandContiguous } from "./fixes/tensors";
import { extension, ON_CURRENT_STREAM } from "./support/examples";
import { defineRule, hostFaults, type Remark } from "./support/rule";
import { bufferText } from "./support/wording";

/** A function's parameters are cured together, so they are told together. A view stands alone. */
function inGroups(facts: ProgramFacts): IgnoredStrides[][] {
  const groups = groupBy(hostFaults(facts, "ignored-strides"), (fault): object =>
    fault.strides.view ? fault : fault.launch.root,
  );
  return [...groups.values()].map((group) => group.toSorted((a, b) => a.span.first - b.span.first));
}

function messageFor([{ name, strides, launch }, ...others]: [IgnoredStrides, ...IgnoredStrides[]]): string {
  const kernel = launch.kernel.at(-1)!;
  if (strides.view)
    return l10n.t(
      "{0} takes the memory of {1} as if its elements followed each other, but {2}() only changes the strides. Call contiguous() on its result.",
      kernel,
      bufferText(name),
      strides.name,
    );
  const problem =
    name === strides.name || !name
      ? l10n.t(
          "{0} takes the memory of {1} as if its elements followed each other. Given a slice such as {1}[..., ::2], it uses the wrong ones.",
          kernel,
          strides.name,
        )
      : l10n.t(
          "{0} takes the memory of {1} as if its elements followed each other, but {1} has the strides of {2}, which may be transposed.",
          kernel,
          name,
          strides.name,
        );
  const checks = [strides, ...others.map((other) => other.strides)].map((each) => `${each.name}.is_contiguous()`);
  return l10n.t("{0} Check {1} first.", problem, [...new Set(checks)].join(" && "));
}

export const nonContiguousTensor = defineRule<IgnoredStrides[]>({
  id: "non-contiguous-tensor",
  group: "pytorch",
  severity: "warning",
  doc: () => ({
    summary: l10n.t("A kernel is given a tensor's bare pointer, and nothing makes sure that the tensor is contiguous."),
    why: l10n.t(
      "A transposed, sliced or expanded tensor shares its memory with another, and only its strides say where each element is. `data_ptr()` gives the first element and drops the strides, so the kernel computes a wrong result with no error. Check `is_contiguous()`, call `contiguous()` on an input, or use a packed accessor.",
    ),
    limits: l10n.t(
      "It is a warning where the view is made in sight, and information otherwise. Asking for a tensor's strides or for `is_contiguous()` quietens it, whatever is done with the answer; so does a call from another source file. A check in Python, or in a header that this file does not include, is not seen.",
    ),
    bad: extension(ON_CURRENT_STREAM),
    good: extension(ON_CURRENT_STREAM, 'TORCH_CHECK(x.is_contiguous(), "x must be contiguous");'),
  }),

  check: inGroups,

  describe(group) {
    const [first, ...others] = group as [IgnoredStrides, ...IgnoredStrides[]];
    const { span, strides, launch } = first;
    return {
      at: span,
      assumes: [strides.view ? "intent" : "other-strides"],
      message: messageFor([first, ...others]),
      related: [
        [strides.view, l10n.t("the view is made here")],
        [launch.span, l10n.t("launched here")],
        ...others.map(({ span, name }): Remark => [span, l10n.t("{0} is taken in the same way", bufferText(name))]),
      ],
    };
  },

  fix: demandContiguous,
});
