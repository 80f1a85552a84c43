import * as l10n from "@vscode/l10n";
import type { ProgramFacts } from "../analysis/facts";
import type { IgnoredPitch } from "../analysis/checks/pitches";
import type { WrongEnd } from "../analysis/checks/transfers";
import type { WrongSize } from "../analysis/checks/sizes";
import { BUILT_IN_TYPES } from "../analysis/values/types";
import type { Span } from "../syntax/ir";
import { mendSize } from "./fixes/sizes";
import { expressionAt } from "./support/code";
import { describeEnd, wrongEnds } from "./support/copy-ends";
import { withBuffer } from "./support/examples";
import { defineRule, hostFaults, type Description } from "./support/rule";
import { wrongSizes } from "./support/sizes";
import { bufferText } from "./support/wording";

const example = (size: string): string =>
  withBuffer("", 256, "float host[n] = {};", `cudaMemcpy(v, host, ${size}, cudaMemcpyHostToDevice);`);

/** Several built-in types go by one name in the analysis, so that of the source is better. */
function spelledType(facts: ProgramFacts, measure: Span): string | undefined {
  const node = expressionAt(facts, measure);
  const type = node?.kind === "sizeof" && node.of.kind === "type" ? node.of.type : undefined;
  const name = type?.kind === "named" ? type.name.at(-1)!.text : "";
  return BUILT_IN_TYPES.has(name) ? name : undefined;
}

function messageFor({ name, problem }: WrongSize, facts: ProgramFacts): string {
  const buffer = bufferText(name);
  switch (problem.kind) {
    case "count":
      return l10n.t(
        "This is the number of elements in {0}, but bytes are wanted: it covers only 1/{2} of them. Multiply by sizeof({1}).",
        buffer,
        problem.element,
        problem.elementSize,
      );
    case "pointer":
      return l10n.t(
        "This measures a pointer, which is 8 bytes whatever it points to. The elements of {0} are {1}: use their number times sizeof({1}).",
        buffer,
        problem.element,
      );
    case "type":
      return l10n.t(
        "This size counts in {0}, whose size is {1}, but the elements of {2} are {3}, whose size is {4}. Use sizeof({3}).",
        spelledType(facts, problem.sizeof) ?? problem.measured,
        problem.measuredSize,
        buffer,
        problem.element,
        problem.elementSize,
      );
    case "too-large":
      return l10n.t("This covers {0} bytes, but {1} has room for {2}.", problem.bytes, buffer, problem.capacity);
    case "pitch":
      return l10n.t(
        "Rows this far apart span {0} bytes, but {1} has room for {2}. Give each end of the copy its own pitch.",
        problem.bytes,
        buffer,
        problem.capacity,
      );
    case "row":
      return l10n.t(
        "Each row of this copy is {0} bytes wide, but the rows of {1} are given {2}. A width and a pitch both count bytes.",
        problem.bytes,
        buffer,
        problem.capacity,
      );
    case "empty":
      return l10n.t("{0} is an empty vector, and a copy does not make it grow. Give it a size first.", buffer);
    case "table":
      return l10n.t(
        "{0} holds pointers to rows, not the rows themselves, so one copy cannot move them. Copy row by row, or use one flat array.",
        buffer,
      );
    case "value":
      return l10n.t(
        "cudaMemset sets each byte, not each element, so the elements of {0} do not get this value. Fill them with a kernel, or copy them in.",
        buffer,
      );
    case "swapped":
      return l10n.t("The value and the size are the wrong way round. The order is pointer, value, bytes.");
  }
}

function withValues(message: string, { problem }: WrongSize): string {
  const values = "assumptions" in problem ? problem.assumptions.map(({ name, value }) => `${name} = ${value}`) : [];
  return values.length > 0 ? l10n.t("{0} (With {1}.)", message, [...new Set(values)].join(", ")) : message;
}

function describePitch({ span, given, width, allocation }: IgnoredPitch): Description {
  return {
    at: span,
    assumes: ["intent"],
    message: l10n.t(
      "The kernel takes the rows of {0} to be {1} bytes apart, which is their width, but cudaMallocPitch pads them. Give it the pitch.",
      bufferText(given.name),
      width as number,
    ),
    related: [[allocation, l10n.t("allocated here")]],
  };
}

export const sizeMismatch = defineRule<WrongSize | WrongEnd | IgnoredPitch>({
  id: "size-mismatch",
  group: "host",
  severity: "error",
  hidesContents: true,
  doc: () => ({
    summary: l10n.t("A size in bytes does not fit the buffer that it is meant for."),
    why: l10n.t(
      "Allocations, copies and fills count bytes. A number of elements, the size of a pointer or the size of another type moves too little or too much, and the results are only partly right.",
    ),
    limits: l10n.t(
      "A size with no `sizeof` is reported only where it equals the buffer's number of elements, or of elements in a row. Two sizes that rest on different open values are compared only under the program's defaults, or where all come from the command line. Sizes of structs and vector types are not compared with each other.",
    ),
    bad: example("n"),
    good: example("n * sizeof(float)"),
  }),

  check: (facts) => [...wrongSizes(facts), ...wrongEnds(facts, "size"), ...hostFaults(facts, "ignored-pitch")],

  describe(fault, facts) {
    if (fault.kind === "wrong-end") return describeEnd(fault);
    if (fault.kind === "ignored-pitch") return describePitch(fault);
    const { span, problem, isOwn } = fault;
    return {
      at: span,
      harm: fault.isOnlyWaste ? "cost" : "fault",
      assumes: [!isOwn && "chosen-input", (problem.kind === "type" || problem.kind === "value") && "intent"],
      message: withValues(messageFor(fault, facts), fault),
      related: [
        "capacity" in problem
          ? [problem.allocation, l10n.t("allocated here")]
          : "sizeof" in problem
            ? [problem.sizeof, l10n.t("measured here")]
            : undefined,
      ],
    };
  },

  fix: (fault, facts) => (fault.kind === "ignored-pitch" ? undefined : mendSize(fault, facts)),
});
