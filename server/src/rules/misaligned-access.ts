import * as l10n from "@vscode/l10n";
import { premisesOf } from "./severity";
import { withBuffer } from "./support/examples";
import { defineRule, deviceFaults } from "./support/rule";
import { callRemark, launchRemark, touchText, withAssumptions } from "./support/wording";

const KERNEL = `__global__ void clearRows(float* v, int width) {
  float* row = v + blockIdx.x * width;
  reinterpret_cast<float4*>(row)[threadIdx.x] = make_float4(0, 0, 0, 0);
}`;

const example = (width: number): string => withBuffer(KERNEL, 8 * width, `clearRows<<<8, 32>>>(v, ${width});`);

export const misalignedAccess = defineRule({
  id: "misaligned-access",
  group: "answers",
  severity: "error",
  doc: () => ({
    summary: l10n.t("A vector is loaded or stored at an address that is no multiple of its alignment."),
    why: l10n.t(
      "A `float4` must start at a multiple of 16 bytes. An allocation does, but a row of an odd width or a pointer that was moved does not. The kernel stops with `cudaErrorMisalignedAddress`, and so does every later call.",
    ),
    limits: l10n.t(
      "It speaks only under the program's own widths and offsets, never under a size that it had to assume. A shared array is taken to start at a multiple of 16 bytes.",
    ),
    bad: example(130),
    good: example(132),
  }),

  check: (facts) => deviceFaults(facts, "misaligned"),

  describe({ fault: { touch, offset, alignment, basis }, trial }) {
    const message = l10n.t(
      "{0} as a {1}, at byte {2} of its memory, which is no multiple of {3}. Pad the rows, or use single elements where the address is not aligned.",
      touchText(touch, trial),
      touch.type,
      offset,
      alignment,
    );
    return {
      at: touch.span,
      assumes: premisesOf(basis),
      message: withAssumptions(message, basis, trial),
      related: [launchRemark(trial), callRemark(touch)],
    };
  },
});
