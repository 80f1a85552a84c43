// What is said of each kind of read of something that nothing wrote.
import * as l10n from "@vscode/l10n";
import type { UnsetConstant } from "../../analysis/checks/constants";
import type { Unallocated } from "../../analysis/checks/unallocated";
import type { ForgottenUpload, UnwrittenInput, UnwrittenResult } from "../../analysis/checks/unwritten";
import type { GarbageUse, UnsharedArray } from "../../analysis/device/faults";
import type { ProgramFacts, Trial } from "../../analysis/facts";
import { simpleName } from "../../analysis/interpreter/shapes";
import { descendants } from "../../syntax/walk";
import { calledName, withoutCasts } from "../fixes/expressions";
import { premisesOf } from "../severity";
import { functionAt, sourceOf } from "./code";
import type { Description, Found, Remark } from "./rule";
import { blockText, bufferText, elementText, launchRemark, threadText, withAssumptions } from "./wording";

type Read = Extract<GarbageUse["source"], { touch: unknown }>;

function readText({ touch, isByData, isUpdated }: Read, trial: Trial): string {
  const who = [threadText(touch, trial), blockText(touch, trial), isByData ? `${touch.array}[…]` : elementText(touch)];
  return isUpdated
    ? l10n.t("Thread {0} of block {1} builds on the value of {2}", ...who)
    : l10n.t("Thread {0} of block {1} reads {2}", ...who);
}

function useRemark({ use, source }: GarbageUse): Remark {
  return [use === source.span ? undefined : use, l10n.t("the value is used here")];
}

function sharedText(read: Read, trial: Trial): string {
  const clause = readText(read, trial);
  if (read.what === "stale")
    return l10n.t(
      "{0}, which still holds an earlier round's tile: the guard left it out this time. Store a neutral value, such as 0, where there is no data.",
      clause,
    );
  if (read.what === "in-flight")
    return l10n.t(
      "{0} while an asynchronous copy may still be filling it. Wait for the copy first, with __pipeline_wait_prior.",
      clause,
    );
  return read.isUntouched || read.isUpdated
    ? l10n.t(
        "{0}, which no thread has written. Shared memory does not start at 0: give every element a value first.",
        clause,
      )
    : l10n.t(
        "{0}, which no thread of the block has written. Write every element that is read: a neutral value where there is no data, and a tile's halo too.",
        clause,
      );
}

export function describeInKernel({ fault, trial }: Found<GarbageUse>): Description {
  const { source, user, basis } = fault;
  const who = [threadText(user, trial), blockText(user, trial)];
  const stated = (message: string): Pick<Description, "assumes" | "message"> => ({
    assumes: premisesOf(basis),
    message: withAssumptions(message, basis, trial),
  });
  if (source.what !== "variable") {
    const related = [useRemark(fault), launchRemark(trial)];
    return { at: source.span, ...stated(sharedText(source as Read, trial)), related };
  }
  const message = source.isNeverSet
    ? l10n.t(
        "{2} is declared with no value, and thread {0} of block {1} uses it. A local variable does not start at 0: give it a value.",
        ...who,
        source.name,
      )
    : l10n.t(
        "Thread {0} of block {1} uses {2}, or a part of it, without having given it a value. Give it one where it is declared.",
        ...who,
        source.name,
      );
  return { at: source.span, ...stated(message), related: [useRemark(fault)] };
}

function pastRemarks({ allocation, name, before, blankSource }: UnwrittenInput | UnwrittenResult): Remark[] {
  return [
    [allocation, l10n.t("{0} is allocated here", bufferText(name))],
    [blankSource?.span, l10n.t("it is copied here")],
    ...before.map(({ span, given }): Remark => [
      span,
      given ? l10n.t("this kernel does not write it") : l10n.t("this writes other bytes"),
    ]),
  ];
}

export function describeInput(fault: UnwrittenInput): Description {
  const { span, name, blankSource, witness } = fault;
  const { trial, fault: use } = witness!;
  const read = use.source as Read;
  const facts = [readText(read, trial), bufferText(name)];
  const message = blankSource
    ? l10n.t(
        "{0}, but {1} was copied from {2} before anything had written {2}. Fill {2} first.",
        ...facts,
        bufferText(blankSource.name),
      )
    : !read.isUntouched
      ? l10n.t("{0}, but nothing has written that part of {1}.", ...facts)
      : read.isUpdated
        ? l10n.t(
            "{0}, but nothing has written {1} since it was allocated, and new memory does not start at 0. Copy its starting values in first; for a sum or a count, clear it.",
            ...facts,
          )
        : l10n.t(
            "{0}, but nothing has written {1} since it was allocated. Copy the input into it first, or launch the kernel that fills it.",
            ...facts,
          );
  return {
    at: span,
    subject: name,
    assumes: premisesOf(use.basis),
    message: withAssumptions(message, use.basis, trial),
    related: [[use.calls[0] ?? read.span, l10n.t("read here")], ...pastRemarks(fault)],
  };
}

export function describeUpload({ span, name, given, source, before, allocation }: ForgottenUpload): Description {
  const facts = [given.launch.kernel.at(-1)!, bufferText(name)];
  const problem =
    before.length > 0
      ? l10n.t("{0} reads {1}, which holds nothing but what a memset put there.", ...facts)
      : l10n.t("{0} reads {1}, which nothing has written since it was allocated.", ...facts);
  return {
    at: span,
    subject: name,
    cause: allocation,
    assumes: ["meant-to-copy"],
    message: source
      ? l10n.t("{0} The host fills {1} and never copies it to the GPU. Copy it in first.", problem, bufferText(source))
      : l10n.t("{0} Copy the input into it first.", problem),
    related: [[allocation, l10n.t("{0} is allocated here", bufferText(name))]],
  };
}

export function describeResult(fault: UnwrittenResult): Description {
  const { span, name, witness, reads, blankSource } = fault;
  const buffer = bufferText(name);
  const message = witness
    ? l10n.t(
        "The host goes on to read element {1} of {0}, which no thread has written. Let the kernel write every element, or clear {0} first.",
        buffer,
        witness.index,
      )
    : blankSource
      ? l10n.t(
          "The host reads {0}, which holds only a copy of {1} from before anything had written that. Fill {1} first.",
          buffer,
          bufferText(blankSource.name),
        )
      : l10n.t(
          "The host takes its result from {0}, which nothing has written since it was allocated. Check that this is the kernel's output, and that the launch comes first.",
          buffer,
        );
  const assumed = witness?.trial?.case.assumptions ?? [];
  const list = assumed.map((each) => `${each.name} = ${each.value}`).join(", ");
  const read = witness?.read ?? reads[0]?.span;
  return {
    at: span,
    subject: name,
    assumes: [list !== "" && "chosen-input"],
    message: list ? l10n.t("{0} (With {1}.)", message, list) : message,
    related: [[read === span ? undefined : read, l10n.t("read here")], ...pastRemarks(fault)],
  };
}

export function describeUnallocated({ span, declaration }: Unallocated, facts: ProgramFacts): Description {
  const name = sourceOf(facts, span) ?? bufferText("");
  const owner = functionAt(facts, span);
  const slip = (owner ? descendants(owner) : []).find(
    (node) =>
      node.kind === "call" &&
      /^cuda(Malloc|HostAlloc)/.test(calledName(node)) &&
      node.args[0] !== undefined &&
      simpleName(withoutCasts(node.args[0])) === name,
  );
  const message = slip
    ? l10n.t("{0} points nowhere: the allocation is given its value, not its address. Pass &{0} there.", name)
    : declaration
      ? l10n.t("{0} has been given no value, so it points nowhere. Allocate its memory first.", name)
      : l10n.t("{0} is still a null pointer here. Allocate its memory first.", name);
  return {
    at: span,
    harm: "fault",
    subject: name,
    cause: declaration,
    message,
    related: [
      [declaration, l10n.t("declared here")],
      [slip?.span, l10n.t("the & is missing here")],
    ],
  };
}

export function describeConstant({ span, launch, variable }: UnsetConstant): Description {
  const { name, declaration, read } = variable!;
  return {
    at: span,
    cause: declaration,
    message: l10n.t(
      "{0} reads the constant {1}, which the program never sets, so it holds zeros. Copy its values in with cudaMemcpyToSymbol first.",
      launch.kernel.at(-1)!,
      name,
    ),
    related: [
      [read, l10n.t("read here")],
      [declaration, l10n.t("declared here")],
    ],
  };
}

export function describeUnshared({ fault: { nameSpan, name, barrier } }: Found<UnsharedArray>): Description {
  return {
    at: nameSpan,
    assumes: ["intent"],
    message: l10n.t(
      "Each thread has its own {0}, and fills only its part, so the other threads' parts hold garbage. Declare it __shared__.",
      name,
    ),
    related: [[barrier, l10n.t("the threads wait here for each other's parts")]],
  };
}
