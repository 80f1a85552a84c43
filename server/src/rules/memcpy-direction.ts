import * as l10n from "@vscode/l10n";
import type { ProgramFacts } from "../analysis/facts";
import type { WrongDirection, WrongEnd } from "../analysis/host/faults";
import { namesIn } from "../analysis/interpreter/shapes";
import type { Span, TypeSyntax } from "../syntax/ir";
import { descendants } from "../syntax/walk";
import type { Fix } from "./finding";
import { describeEnd, fixEnd, wrongEnds } from "./support/copy-ends";
import { ancestorsOf, fixOf, replace, sourceOf } from "./support/editing";
import { withBuffer } from "./support/examples";
import { defineRule, hostFaults } from "./support/rule";
import { bufferText } from "./support/wording";

const example = (direction: string): string =>
  withBuffer("", 256, "float host[n] = {};", `cudaMemcpy(v, host, sizeof host, ${direction});`);

const ACROSS = ["cudaMemcpyHostToDevice", "cudaMemcpyDeviceToHost"];

function isReadOnly(type: TypeSyntax): boolean {
  if (type.kind === "pointer" || type.kind === "reference") return isReadOnly(type.to);
  return type.kind === "array" ? isReadOnly(type.of) : type.kind === "named" && type.isConst;
}

function swapPointers(facts: ProgramFacts, direction: Span): Fix | undefined {
  const path = ancestorsOf(facts, direction);
  const call = path.findLast((node) => node.kind === "call");
  if (!call || !/^cudaMemcpy(Async)?$/.test([...namesIn(call.callee)].join())) return undefined;
  const [to, from] = call.args;
  const variables = descendants(path[0]!).filter((node) => node.kind === "variable");
  if (!to || !from || variables.some(({ name, type }) => name === [...namesIn(from)][0] && isReadOnly(type)))
    return undefined;
  return fixOf(
    l10n.t("Swap source and destination"),
    false,
    replace(facts, to.span, sourceOf(facts, from.span)),
    replace(facts, from.span, sourceOf(facts, to.span)),
  );
}

export const memcpyDirection = defineRule<WrongDirection | WrongEnd>({
  id: "memcpy-direction",
  group: "host",
  severity: "error",
  doc: () => ({
    summary: l10n.t("A copy's direction contradicts where its pointers are."),
    why: l10n.t(
      "`cudaMemcpy` takes the destination first. With the pointers or the direction the wrong way round, the behaviour is undefined: the copy fails, or overwrites the data it should have fetched.",
    ),
    limits: l10n.t("It must be in sight where a pointer was allocated. Managed memory goes with any direction."),
    bad: example("cudaMemcpyDeviceToHost"),
    good: example("cudaMemcpyHostToDevice"),
  }),

  check: (facts) => [...hostFaults(facts, "wrong-direction"), ...wrongEnds(facts, "direction")],

  describe(fault) {
    if (fault.kind === "wrong-end") return describeEnd(fault);
    const { span, given, name, role, side, wanted, allocation } = fault;
    const buffer = bufferText(name);
    const problem =
      role === "source"
        ? side === "Host"
          ? l10n.t("The source, {0}, is host memory, but the direction is {1}.", buffer, given)
          : l10n.t("The source, {0}, is device memory, but the direction is {1}.", buffer, given)
        : side === "Host"
          ? l10n.t("The destination, {0}, is host memory, but the direction is {1}.", buffer, given)
          : l10n.t("The destination, {0}, is device memory, but the direction is {1}.", buffer, given);
    return {
      at: span,
      message: l10n.t("{0} Use {1}, or check the order: the destination comes first.", problem, wanted),
      related: [[allocation, l10n.t("allocated here")]],
    };
  },

  fix(fault, facts) {
    if (fault.kind === "wrong-end") return fixEnd(fault, facts);
    const { span, given, wanted } = fault;
    // Only the author knows whether the direction or the pointers are the wrong way round.
    return [
      fixOf(l10n.t("Use {0}", wanted), false, replace(facts, span, wanted)),
      ACROSS.includes(given) && ACROSS.includes(wanted) ? swapPointers(facts, span) : undefined,
    ];
  },
});
