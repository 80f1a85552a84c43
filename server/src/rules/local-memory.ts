import * as l10n from "@vscode/l10n";
import type { Effort, LocalArray } from "../analysis/device/waste";
import { wasteOf } from "./support/gains";
import { defineRule, type Found } from "./support/rule";

type Witness = Found<LocalArray & { readonly effort: Effort }>;

/** The compiler keeps a smaller one in registers. */
const LEAST_BYTES = 32;

const example = (
  declaration: string,
  counts: (bin: string) => string,
): string => `__global__ void alike(const int* in, int* out, int n) {
  int i = blockIdx.x * 128 + threadIdx.x;
  if (i >= n) return;
  ${declaration}
  for (int bin = 0; bin < 64; bin++) ${counts("bin")} = 0;
  for (int k = 0; k < 16; k++) ${counts("in[k * n + i] & 63")}++;
  out[i] = ${counts("in[i] & 63")};
}
`;

/** Its bytes are set and used at least half as much as global memory is. */
function isWorthIt({ fault: { bytes, times, effort }, trial }: Witness): boolean {
  if (trial.run.faults.some(({ kind }) => kind === "unshared-array")) return false;
  return bytes >= LEAST_BYTES && (bytes + 4 * times) * 2 >= effort.bytes;
}

export const localMemory = defineRule<Witness>({
  id: "local-memory",
  group: "costs",
  severity: "info",
  doc: () => ({
    summary: l10n.t("A thread's own array is indexed by data, so it lies in slow local memory and not in registers."),
    why: l10n.t(
      "Registers cannot be indexed at run time. Such an array goes to local memory, which is global memory behind a cache, and threads that use different elements each need a transaction of their own. A column of a shared array for each thread costs far less.\n\nOn an H200 that made counting into 8 ints 3.6 to 5.7 times as fast, and into 64 ints 9 to 20 times. With 4 ints, or a table that is only read, it gained 10% at most, and those are not reported.",
    ),
    limits: l10n.t(
      "It goes by the source, and speaks only of an index that comes from data or from the thread's own index. A loop that the compiler does not unroll, and spilled registers, use local memory too; the register lens shows those.",
    ),
    bad: example("int counts[64];", (bin) => `counts[${bin}]`),
    good: example("__shared__ int counts[64][128];", (bin) => `counts[${bin}][threadIdx.x]`),
  }),

  check: (facts) => wasteOf(facts, "local-array").filter(isWorthIt),

  describe: ({ fault: { name, bytes, declaration, index } }) => ({
    at: declaration,
    message: l10n.t(
      "The index into {0} is known only at run time, so each thread keeps its {1} bytes in local memory. Give each thread a column of a shared array, or index it only by constants.",
      name,
      bytes,
    ),
    related: [[index, l10n.t("indexed here")]],
    subject: name,
  }),
});
