import * as l10n from "@vscode/l10n";
import { useCurrentStream } from "./fixes/tensors";
import { extension, ON_CURRENT_STREAM } from "./support/examples";
import { defineRule, hostFaults } from "./support/rule";
import { bufferText } from "./support/wording";

const CHECK = "TORCH_CHECK(x.is_contiguous());";

export const defaultStream = defineRule({
  id: "default-stream",
  group: "pytorch",
  severity: "warning",
  doc: () => ({
    summary: l10n.t("A kernel that works on tensors is launched on the default stream, not on PyTorch's current one."),
    why: l10n.t(
      "PyTorch puts each operation on its current stream. Under `torch.cuda.stream(...)` that is one which the default stream does not wait for, so the kernel may read its input before it is ready, and its output may be used too early. A CUDA graph cannot capture the launch either. On an H200 the wrong example gave a wrong result in 19 of 20 calls on a busy stream, and the right one in none.",
    ),
    limits: l10n.t(
      "It is a warning where the same code uses the current stream for something else, and information otherwise: a caller that never changes the stream sees no fault. It is silent in a `main` that sets no stream. It does not ask whether another stream that you pass is ordered with the current one.",
    ),
    bad: extension("", CHECK),
    good: extension(ON_CURRENT_STREAM, CHECK),
  }),

  check: (facts) => hostFaults(facts, "ignored-stream"),

  describe: ({ launch, name, current }) => ({
    at: { ...launch.configuration[0]!, last: launch.configuration.at(-1)!.last },
    assumes: [current ? "unseen-caller" : "other-stream"],
    message: l10n.t(
      "{0} runs on the default stream. Under torch.cuda.stream(s), nothing orders it with PyTorch's work on {1}. Launch it on at::cuda::getCurrentCUDAStream().",
      launch.kernel.at(-1)!,
      bufferText(name),
    ),
    related: [[current, l10n.t("the current stream is used here")]],
  }),

  fix: useCurrentStream,
});
