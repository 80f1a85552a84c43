import * as l10n from "@vscode/l10n";
import type { ProgramFacts } from "../analysis/facts";
import { namesIn } from "../analysis/interpreter/shapes";
import type { Expression, Span } from "../syntax/ir";
import { descendants } from "../syntax/walk";
import { deallocatorFor } from "./support/allocators";
import { ancestorsOf, expressionAt, fixOf, replace, sourceOf } from "./support/editing";
import { program } from "./support/examples";
import { isNull } from "./support/frees";
import { defineRule, hostFaults } from "./support/rule";
import { bufferText } from "./support/wording";

const example = (free: string): string => program("", "float* pinned;", "cudaMallocHost(&pinned, 4096);", free);

/** Whether the pointer is set only through its address, as CUDA's allocators do, so that no other path differs. */
function hasOneOrigin(facts: ProgramFacts, pointer: Expression, span: Span): boolean {
  const names = namesIn(pointer);
  const owner = ancestorsOf(facts, span).findLast((node) => node.kind === "function");
  if (!owner || owner.parameters.some(({ name }) => names.has(name))) return false;
  const isLocal = descendants(owner).some((node) => node.kind === "variable" && names.has(node.name));
  const nodes = (isLocal ? [owner] : facts.unitOf(span).declarations).flatMap(descendants);
  const allocators = nodes.flatMap((node) => {
    if (node.kind !== "call" || !node.args[0] || ![...namesIn(node.args[0])].some((name) => names.has(name))) return [];
    return [...namesIn(node.callee)].filter((name) => /alloc/i.test(name)).map(deallocatorFor);
  });
  const isAssigned = nodes.some((node) =>
    node.kind === "variable"
      ? names.has(node.name) && node.initialiser !== undefined && !isNull(node.initialiser)
      : node.kind === "assign" &&
        node.target.kind !== "index" &&
        names.has([...namesIn(node.target)][0] ?? "") &&
        !isNull(node.value),
  );
  return !isAssigned && new Set(allocators).size === 1;
}

export const mismatchedFree = defineRule({
  id: "mismatched-free",
  group: "memory",
  severity: "error",
  doc: () => ({
    summary: l10n.t(
      "Memory is freed by a function that does not go with the one that allocated it, or through a pointer into its middle.",
    ),
    why: l10n.t(
      "`free` or `delete` on memory from CUDA corrupts the heap or crashes. `cudaFree` on host memory fails, and the memory stays taken.",
    ),
    limits: l10n.t("The allocation must be in sight. Mixing `new` with `free` is left to C++ tools."),
    bad: example("delete[] pinned;"),
    good: example("cudaFreeHost(pinned);"),
  }),

  check: (facts) => hostFaults(facts, "mismatched-free"),

  describe: ({ span, name, allocator, allocation, deallocator, isInterior }) => ({
    at: span,
    subject: name,
    message: isInterior
      ? l10n.t(
          "This points into the middle of {0}, so {1} fails. Free only the pointer that {2} gave, once.",
          bufferText(name),
          deallocator,
          allocator,
        )
      : allocator === "" || allocator === "std::vector"
        ? l10n.t(
            "{0} cannot free {1}, which is host memory that frees itself. Pass it the device pointer.",
            deallocator,
            bufferText(name),
          )
        : l10n.t(
            "The memory of {0} comes from {1}, so {2} cannot free it. Use {3}.",
            bufferText(name),
            allocator,
            deallocator,
            deallocatorFor(allocator),
          ),
    related: [[allocation, l10n.t("allocated here")]],
  }),

  fix({ span, allocator, isInterior }, facts) {
    if (isInterior) return undefined;
    const node = expressionAt(facts, span);
    const pointer = node?.kind === "delete" ? node.operand : node?.kind === "call" ? node.args[0] : undefined;
    const text = sourceOf(facts, pointer?.span);
    // `cudaFree` takes memory from a pool too, and needs no stream.
    const free = deallocatorFor(allocator).replace("Async", "");
    const isCuda = allocator.startsWith("cuda");
    // `free` gives nothing that a checking macro could take.
    const isStatement = ancestorsOf(facts, span).some((each) => each.kind === "expression" && each.expression === node);
    if (!pointer || !text || !(isCuda || (isStatement && /^[mc]alloc$/.test(allocator)))) return undefined;
    return fixOf(
      l10n.t("Use {0}", free),
      isCuda && !allocator.endsWith("Async") && hasOneOrigin(facts, pointer, span),
      replace(facts, span, `${free}(${text})`),
    );
  },
});
