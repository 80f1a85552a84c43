import * as l10n from "@vscode/l10n";
import type { ProgramFacts } from "../analysis/facts";
import type { Leak } from "../analysis/host/faults";
import { namesIn } from "../analysis/interpreter/shapes";
import type { Edit } from "./finding";
import { deallocatorFor } from "./support/allocators";
import { ancestorsOf, contains, fixOf, insertBeside, statementAt } from "./support/editing";
import { program } from "./support/examples";
import { defineRule, hostFaults, type Remark } from "./support/rule";
import { bufferText } from "./support/wording";

/** Every exit at which one allocation leaks. */
type Witness = readonly [Leak, ...Leak[]];

function exitRemark({ how, exit, function: owner }: Leak): Remark {
  switch (how) {
    case "return":
      return [exit, l10n.t("this return leaves without freeing it")];
    case "end":
      return [{ ...exit, first: exit.last }, l10n.t("{0} ends here without freeing it", owner)];
    case "overwritten":
      return [exit, l10n.t("the only pointer to it is overwritten here")];
    case "destructor":
      return [exit, l10n.t("the destructor does not free it")];
  }
}

/** Frees it at one exit, if the pointer is a local variable that certainly holds the buffer there. */
function freeAt(facts: ProgramFacts, { how, exit, name, span, allocator, isSometimesFreed }: Leak): Edit | undefined {
  if (how === "overwritten" || how === "destructor" || isSometimesFreed) return undefined;
  const blocks = ancestorsOf(facts, exit).filter((node) => node.kind === "block");
  const statements = blocks.flatMap((block) => block.statements);
  const isLocalPointer = statements.some(
    (each) =>
      each.kind === "declare" &&
      each.declarations.some(
        (variable) => variable.kind === "variable" && variable.name === name && variable.type.kind === "pointer",
      ),
  );
  const allocation = statements.findLast((statement) => contains(statement.span, span));
  const isUnconditional =
    allocation &&
    ancestorsOf(facts, span).every(
      (node) =>
        !contains(allocation.span, node.span) ||
        (node.kind !== "if" ? node.kind !== "conditional" : contains(node.condition.span, span)),
    );
  if (!isLocalPointer || !isUnconditional) return undefined;

  const code = `${deallocatorFor(allocator)}(${name});`;
  const body = blocks.find((block) => block.span === exit);
  if (body) return insertBeside(facts, { statement: body.statements.at(-1)!, isBare: false }, "after", code);
  const placed = statementAt(facts, exit);
  return placed?.statement.kind === "return" && !namesIn(placed.statement).has(name)
    ? insertBeside(facts, placed, "before", code)
    : undefined;
}

export const memoryLeak = defineRule<Witness>({
  id: "memory-leak",
  group: "memory",
  severity: "warning",
  doc: () => ({
    summary: l10n.t("Device, managed or pinned memory is not freed on some path."),
    why: l10n.t(
      "The memory stays taken until the process ends. In a function that runs for every frame or batch, that soon exhausts the GPU.",
    ),
    limits: l10n.t(
      "A path that ends in `exit`, a `throw` or a failure return from `main` is no leak. A pointer that is returned, stored in a container or a smart pointer, or passed to an unseen function whose name suggests that it takes ownership, counts as someone else's to free.",
    ),
    bad: program("", "float *a, *b;", "cudaMalloc(&a, 4096);", "cudaMalloc(&b, 4096);", "cudaFree(a);"),
    good: program(
      "",
      "float *a, *b;",
      "cudaMalloc(&a, 4096);",
      "cudaMalloc(&b, 4096);",
      "cudaFree(a);",
      "cudaFree(b);",
    ),
  }),

  *check(facts) {
    const leaks = hostFaults(facts, "leak");
    for (const leak of leaks) {
      const same = leaks.filter(({ span, name }) => span === leak.span && name === leak.name);
      if (same[0] === leak)
        yield [
          leak,
          ...same.slice(1).filter(({ exit }, i) => same.findIndex((other) => other.exit === exit) === i + 1),
        ];
    }
  },

  describe(leaks) {
    const { span, allocation, name, allocator, bytes, function: owner, how, isSometimesFreed } = leaks.at(-1)!;
    const buffer = bytes === undefined ? bufferText(name) : l10n.t("{0} ({1} bytes)", bufferText(name), bytes);
    const free = deallocatorFor(allocator);
    const message =
      how === "overwritten"
        ? l10n.t("The memory of {0} is allocated again before it is freed. Call {1} first.", buffer, free)
        : how === "return" || isSometimesFreed
          ? l10n.t(
              "The memory of {0} is not freed on every path through {1}. Call {2} before each return.",
              buffer,
              owner,
              free,
            )
          : l10n.t("The memory of {0} is never freed. Call {1} when you are done with it.", buffer, free);
    const origin: Remark | undefined = allocation === span ? undefined : [allocation, l10n.t("allocated here")];
    return { at: span, message, related: [origin, ...leaks.map(exitRemark)], subject: name };
  },

  fix: (leaks, facts) =>
    fixOf(l10n.t("Free {0} on every path", leaks[0].name), true, ...leaks.map((leak) => freeAt(facts, leak))),
});
