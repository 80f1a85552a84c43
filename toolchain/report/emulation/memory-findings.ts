// What a kernel's threads did wrong with memory, in words.
import * as l10n from "@vscode/l10n";
import { joinSentences } from "../../system/sentences";
import {
  did,
  indexOf,
  nameOf,
  note,
  originOf,
  where,
  who,
  type FindingOf,
  type Verdict,
  type Wordings,
} from "./phrases";

type AccessFinding = FindingOf<"out-of-bounds" | "freed" | "misaligned" | "read-only" | "wild-pointer" | "race">;

function deed(finding: AccessFinding): string {
  return did(who(finding), finding.access.operation, where(finding.access));
}

/** An `unsigned` index that goes below zero leads 2^32 elements past the place that was meant. */
function hasWrapped(offset: number, size: number): boolean {
  const elementBytes = Math.round(offset / 2 ** 32);
  return elementBytes > 0 && offset >= size && offset - elementBytes * 2 ** 32 < size;
}

function outOfBounds(finding: FindingOf<"out-of-bounds">): Verdict {
  const { object, bytes, offset = 0 } = finding.access;
  const usualCure = l10n.t("Check the index against the array's size first.");
  if (!object)
    return {
      rule: "out-of-bounds",
      message: l10n.t("{0}, which is far outside every array.", deed(finding)),
      cure: usualCure,
    };
  const size = object.bytes;
  const startsInside = offset >= 0 && offset < size;
  const message = startsInside
    ? l10n.t(
        "{0} with a width of {1} bytes, but {2} ends {3} bytes further on.",
        deed(finding),
        bytes,
        nameOf(object),
        size - offset,
      )
    : object.elementBytes && indexOf(finding.access) !== undefined
      ? l10n.t(
          "{0}, but {1} holds {2} elements.",
          deed(finding),
          nameOf(object),
          object.extents?.join(" × ") || Math.floor(size / object.elementBytes),
        )
      : l10n.t("{0}, but it holds {1} bytes.", deed(finding), size);
  if (hasWrapped(offset, size))
    return {
      rule: "out-of-bounds",
      message: joinSentences([message, l10n.t("An unsigned index went below zero, and wrapped round.")]),
      cure: l10n.t("Check before subtracting, as in i > 0: an unsigned value is never negative."),
      related: originOf(object),
    };
  const cure = object.isDynamic ? l10n.t("The launch's third argument gives this memory's size, in bytes.") : usualCure;
  return { rule: "out-of-bounds", message, cure, related: originOf(object) };
}

function wildPointer(finding: FindingOf<"wild-pointer">): Verdict {
  const byPointer: Record<typeof finding.pointer, Verdict> = {
    null: {
      rule: "out-of-bounds",
      message: l10n.t("{0}, through a null pointer.", deed(finding)),
      cure: l10n.t("Check that the pointer was allocated, and that the allocation succeeded."),
    },
    host: {
      rule: "host-pointer-on-device",
      message: l10n.t("{0}, which is no memory that the GPU can reach.", deed(finding)),
      cure: l10n.t(
        "Pass memory from cudaMalloc or cudaMallocManaged. If it is such memory, the index is far out of range.",
      ),
    },
    returned: {
      rule: "use-after-free",
      message: l10n.t("{0}, a local variable of a function that has returned.", deed(finding)),
    },
  };
  return byPointer[finding.pointer];
}

function unwritten(finding: FindingOf<"unwritten">): Verdict {
  const { access, usedAt, site } = finding;
  const uses = {
    branch: l10n.t("the value decides a branch here"),
    address: l10n.t("the value becomes part of an address here"),
    store: l10n.t("a result that depends on it is stored here"),
    atomic: l10n.t("the value goes into an atomic here"),
    print: l10n.t("the value is printed here"),
  };
  const cures = {
    global: l10n.t("cudaMalloc does not clear memory. Copy data in first, or use cudaMemset."),
    shared: l10n.t("Shared memory starts with no values. Write each element, and pass a barrier, before it is read."),
    local: l10n.t("Give the variable a first value."),
    constant: undefined,
  };
  return {
    rule: "uninitialised-read",
    message: access
      ? l10n.t("{0}, which nothing had written.", did(who(finding), "load", where(access)))
      : l10n.t("{0} used a variable that had no value yet.", who(finding)),
    cure: cures[access?.object?.space ?? "local"],
    related: [...(usedAt?.line === site?.line ? [] : note(usedAt, uses[finding.use])), ...originOf(access?.object)],
  };
}

function race(finding: FindingOf<"race">): Verdict {
  const { access, other } = finding;
  const target = access.object?.name ? where(access) : l10n.t("the same place");
  const later = did(who(finding, other), access.operation, where(access));
  const earlier = did(who(other, finding), other.operation, target);
  const hasAtomic = access.operation === "atomic" || other.operation === "atomic";
  const related = note(other.site, l10n.t("the other access"));
  if (access.object?.space === "shared")
    return {
      rule: "missing-barrier",
      message: l10n.t(
        "{0}, and {1} at line {2}, with no barrier between them.",
        later,
        earlier,
        other.site?.line ?? "?",
      ),
      cure: finding.isWithinWarps
        ? l10n.t("The two threads are lanes of one warp. Put a __syncwarp() that both reach between the two accesses.")
        : hasAtomic
          ? l10n.t("Put __syncthreads() between the two accesses.")
          : l10n.t("Put __syncthreads() between the two accesses, or use an atomic."),
      related,
    };
  return {
    rule: "global-race",
    message: l10n.t("{0}, and {1} at line {2}, in no fixed order.", later, earlier, other.site?.line ?? "?"),
    cure: hasAtomic
      ? l10n.t("Move the plain access out of this kernel, to before or after it.")
      : l10n.t("Use an atomic, give each thread an element of its own, or split the kernel in two."),
    related,
  };
}

export const MEMORY_FINDINGS: Wordings<AccessFinding["kind"] | "unwritten" | "bad-free"> = {
  "out-of-bounds": outOfBounds,
  "wild-pointer": wildPointer,
  unwritten,
  race,
  freed: (finding) => ({
    rule: "use-after-free",
    message: l10n.t("{0}, which had been freed.", deed(finding)),
    cure: l10n.t("Free the memory after the last kernel that uses it."),
    related: originOf(finding.access.object),
  }),
  misaligned: (finding) => ({
    rule: "misaligned-access",
    message: l10n.t(
      "{0} with a width of {1} bytes, at an address that is no multiple of {1}.",
      deed(finding),
      finding.access.bytes,
    ),
    cure: l10n.t("Look for a cast to a wider type, such as float4 or double."),
    related: originOf(finding.access.object),
  }),
  "read-only": (finding) => ({
    rule: "kernel-fault",
    message: l10n.t("{0}, which a kernel may only read.", deed(finding)),
  }),
  "bad-free": (finding) =>
    finding.isFreed
      ? {
          rule: "double-free",
          message: l10n.t("{0} freed {1}, which was free already.", who(finding), finding.address),
        }
      : {
          rule: "mismatched-free",
          message: l10n.t("{0} freed {1}, which no kernel's malloc or new gave.", who(finding), finding.address),
        },
};
