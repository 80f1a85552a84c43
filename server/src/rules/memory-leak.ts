import * as l10n from "@vscode/l10n";
import type { ProgramFacts } from "../analysis/facts";
import type { Leak } from "../analysis/checks/leak";
import { namesIn, simpleName } from "../analysis/interpreter/shapes";
import { descendants, type IrNode } from "../syntax/walk";
import { freeOnEveryPath } from "./fixes/frees";
import { deallocatorFor } from "../analysis/models/allocators";
import { ancestorsOf, functionAt, isNull } from "./support/code";
import { program } from "./support/examples";
import { defineRule, hostFaults, type Remark } from "./support/rule";
import { bufferText } from "./support/wording";

/** Every exit at which one allocation leaks. */
type Witness = readonly [Leak, ...Leak[]];

function exitRemark({ how, exit, function: owner }: Leak): Remark {
  switch (how) {
    case "return":
      return [exit, l10n.t("this return leaves without freeing it")];
    case "throw":
      return [exit, l10n.t("this throw leaves without freeing it")];
    case "end":
      return [{ ...exit, first: exit.last }, l10n.t("{0} ends here without freeing it", owner)];
    case "overwritten":
      return [exit, l10n.t("the only pointer to it is overwritten here")];
    case "destructor":
      return [exit, l10n.t("the destructor does not free it")];
    case "reset":
      return [exit, l10n.t("only this reset frees it")];
  }
}

/** Whether the function has a later way out on which the buffer does not leak. */
function hasOtherExit(facts: ProgramFacts, leaks: Witness): boolean {
  const last = leaks.at(-1)!;
  const body = functionAt(facts, last.exit)?.body;
  return (
    last.how === "return" && body !== undefined && descendants(body).some(({ span }) => span.first > last.exit.last)
  );
}

/** Whether the variable belongs to a loop's body, so that each round loses a buffer. */
function isLostEachRound(facts: ProgramFacts, { span, name, how }: Leak): boolean {
  const path = ancestorsOf(facts, span);
  const declares = (node: IrNode): boolean => node.kind === "variable" && node.name === name && !node.isStatic;
  return how === "end" && path.some((node) => isRepeating(node) && descendants(node).some(declares));
}

function isRepeating(node: IrNode): boolean {
  return node.kind === "range-loop" || (node.kind === "loop" && !isNull(node.condition));
}

/** Whether the function that loses the buffer frees it somewhere, which is then on another path. */
function isFreedElsewhere(facts: ProgramFacts, { span, name, allocator }: Leak): boolean {
  const owner = functionAt(facts, span);
  const frees = (node: IrNode): boolean =>
    node.kind === "call" && simpleName(node.callee) === deallocatorFor(allocator) && namesIn(node).has(name);
  return owner !== undefined && descendants(owner).some((node) => node.span.first > span.last && frees(node));
}

function messageFor(facts: ProgramFacts, leaks: Witness): string {
  const last = leaks.at(-1)!;
  const { name, allocator, bytes, function: owner, how, isSometimesFreed } = last;
  const buffer =
    bytes === undefined || bytes === 1 ? bufferText(name) : l10n.t("{0} ({1} bytes)", bufferText(name), bytes);
  const free = deallocatorFor(allocator);
  if (how === "overwritten")
    return l10n.t("The memory of {0} is allocated again before it is freed. Call {1} first.", buffer, free);
  if (how === "reset")
    return l10n.t(
      "The memory of {0} stays taken until the device is reset, though other buffers are freed. Call {1} for it too.",
      buffer,
      free,
    );
  if (leaks.every((leak) => leak.how === "throw"))
    return l10n.t(
      "The memory of {0} is not freed when {1} throws. Call {2} first, or let an object with a destructor own it.",
      buffer,
      owner,
      free,
    );
  if (isLostEachRound(facts, last))
    return l10n.t(
      "The memory of {0} is allocated in each round of the loop, and a round can end without freeing it. Call {1} before the round ends.",
      buffer,
      free,
    );
  return isSometimesFreed || isFreedElsewhere(facts, leaks[0]) || hasOtherExit(facts, leaks)
    ? l10n.t(
        "The memory of {0} is not freed on every path through {1}. Call {2} before each return.",
        buffer,
        owner,
        free,
      )
    : l10n.t("The memory of {0} is never freed. Call {1} when you are done with it.", buffer, free);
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
      "A path that gives up with `exit` or a failure return from `main` is no leak, nor is a buffer in a function's static variable. A buffer that has left its function, or gone into a field or a global, is reported only as information, unless a destructor forgets it. A `throw` counts only where the function that holds the buffer spells it out, and not after a failed CUDA call. A pointer counts as someone else's to free if it is returned, added to a container, given to a smart pointer, stored by a kernel, or passed to unseen code that may take it: a constructor, a method, a function whose name suggests so, or one that is given no length. `cudaDeviceReset` frees everything; a buffer left to it is reported, as information, only where the program frees at least half of its buffers itself.",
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

  describe(leaks, facts) {
    const { span, allocation, name, how, holders } = leaks.at(-1)!;
    const hasLeftHome = how !== "destructor" && (allocation !== span || holders.length > 0 || !name);
    const origin: Remark | undefined = allocation === span ? undefined : [allocation, l10n.t("allocated here")];
    return {
      at: span,
      assumes: [
        how === "reset" && "device-reset",
        hasLeftHome && "no-other-owner",
        leaks.every(({ followsFailure }) => followsFailure) && "after-failure",
      ],
      message: messageFor(facts, leaks),
      related: [origin, ...leaks.map(exitRemark)],
      subject: name,
    };
  },

  fix: freeOnEveryPath,
});
