import * as l10n from "@vscode/l10n";
import type { Party, StreamRace } from "../analysis/checks/streams";
import { isPolled } from "./support/code";
import { CLEAR, withBuffer } from "./support/examples";
import { defineRule, hostFaults } from "./support/rule";
import { bufferText } from "./support/wording";

const example = (stream: string): string =>
  withBuffer(
    CLEAR,
    1000,
    "cudaStream_t a, b;",
    "cudaStreamCreate(&a);",
    "cudaStreamCreate(&b);",
    "cudaMemsetAsync(v, 1, n * sizeof(float), a);",
    `clear<<<4, 256, 0, ${stream}>>>(v, n);`,
  );

function clause({ what, given, writes }: Party, element: string): string {
  const name = given?.launch.kernel.at(-1) ?? (what === "fill" ? "cudaMemset" : undefined);
  if (name) return writes ? l10n.t("{0} writes {1}", name, element) : l10n.t("{0} reads {1}", name, element);
  if (what === "free") return l10n.t("cudaFreeAsync frees the buffer");
  if (what === "host") return writes ? l10n.t("the host writes {0}", element) : l10n.t("the host reads {0}", element);
  return writes ? l10n.t("a copy writes {0}", element) : l10n.t("a copy reads {0}", element);
}

function messageFor({ name, index, first, second }: StreamRace): string {
  const element = name && index !== undefined ? `${name}[${index}]` : bufferText(name);
  const clauses = [clause(first, element), clause(second, element)];
  if (second.what === "host")
    return l10n.t(
      "Nothing orders these two: {0} in a stream, and here {1}. Wait for that stream first, or use a second buffer.",
      ...clauses,
    );
  return first.isOnDefault || second.isOnDefault
    ? l10n.t(
        "Nothing orders these two: {0}, and here {1}. One is in the default stream, which a non-blocking stream does not wait for. Put both in the same stream.",
        ...clauses,
      )
    : l10n.t(
        "Nothing orders these two: {0} in one stream, and here {1} in another. Put both in the same stream, or make the second wait for an event.",
        ...clauses,
      );
}

export const streamRace = defineRule<StreamRace>({
  id: "stream-race",
  group: "answers",
  severity: "warning",
  doc: () => ({
    summary: l10n.t("Two streams, or a stream and the host, use the same bytes in no fixed order."),
    why: l10n.t(
      "Work in different streams may run in any order, and the host runs ahead of both. A kernel may read its input before the copy has brought it, and a pinned buffer that is refilled too early sends the new values. Small tests often pass by luck.",
    ),
    limits: l10n.t(
      "Both streams must be seen being created, or be the default one. Any call out of sight, and any wait on any path, is taken to order all the work. Work that is being captured into a graph is not judged.",
    ),
    bad: example("b"),
    good: example("a"),
  }),

  check: (facts) => hostFaults(facts, "stream-race").filter((fault) => !isPolled(facts, fault)),

  describe: (fault) => ({
    at: fault.span,
    message: messageFor(fault),
    related: [[fault.first.span, l10n.t("this may still be under way")]],
  }),
});
