import * as l10n from "@vscode/l10n";
import { lookUpIn } from "../analysis/declarations";
import { isGenerated } from "../source/offset-map";
import type { ProgramFacts } from "../analysis/facts";
import { onceEach } from "../source/remembering";
import { textAt, type Location } from "../source/file";
import type { Declaration, FunctionDeclaration, LaunchExpression } from "../syntax/ir";
import { misfitsIn } from "../syntax/python/misfits";
import type { TranslationUnit } from "../syntax/unit";
import { descendants, holdsCode, nodesOfKind, type IrNode } from "../syntax/walk";
import { missingParameters, passMissing, type Miscount } from "./fixes/arguments";
import { CLEAR, withBuffer } from "./support/examples";
import { defineRule, type Description } from "./support/rule";
import { hasUnreadHeader } from "./support/sight";

/** A pack, or a comma that may belong to a template's arguments. */
function blursCount(node: IrNode): boolean {
  if (node.kind === "binary") return node.operator === "<" || node.operator === ">";
  if (node.kind === "name") return node.name.some(({ templateArguments = [] }) => templateArguments.length > 1);
  return node.kind === "expansion" || node.kind === "unknown";
}

/** Those that name something outside the declaration, and whose arguments can be counted. */
const launchesIn = onceEach((declaration: Declaration) => {
  const nodes = descendants(declaration);
  const isLocal = (name: string): boolean =>
    nodes.some(
      (node) =>
        (node.kind === "variable" && node.name === name) ||
        ("templateParameters" in node && node.templateParameters?.some((each) => each.name === name)),
    );
  const verdicts = new Map<string, boolean>();
  return nodesOfKind(declaration, "launch").flatMap((launch) => {
    if (launch.callee.kind !== "name") return [];
    const name = launch.callee.name.map(({ text }) => text).filter(Boolean);
    const last = name.at(-1)!;
    if (!verdicts.has(last)) verdicts.set(last, isLocal(last));
    return verdicts.get(last) || launch.args.flatMap(descendants).some(blursCount) ? [] : [{ launch, name }];
  });
});

function isKernel(declaration: Declaration): declaration is FunctionDeclaration {
  return declaration.kind === "function" && declaration.space === "global";
}

function takes({ parameters, isVariadic }: FunctionDeclaration, count: number): boolean {
  return parameters.length > count ? !!parameters[count]!.initialiser : parameters.length === count || isVariadic;
}

/** Another build may give the kernel or the launch other arguments. */
function dependsOnBranch(unit: TranslationUnit, launch: LaunchExpression, kernels: FunctionDeclaration[]): boolean {
  const heads = kernels.map(({ span, body }) => (body ? { ...span, last: body.span.first } : span));
  const places = [launch.span, ...heads].map((span) => unit.locate(span));
  const isInside = ({ file, start }: Location): boolean =>
    places.some((place) => place.file === file && place.start <= start && start <= place.end);
  return unit.unreadBranches.some((branch) => isInside(branch) || textAt(branch).includes(kernels[0]!.name));
}

function* miscountsIn({ unit }: ProgramFacts): Iterable<Miscount> {
  for (const declaration of unit.declarations.filter(holdsCode)) {
    for (const { launch, name } of launchesIn(declaration)) {
      const named = lookUpIn(unit)(name.at(-1)!);
      const kernels = named.filter(isKernel).filter(({ isDamaged }) => !isDamaged);
      if (
        kernels.length === 0 ||
        kernels.length < named.length ||
        kernels.some((each) => takes(each, launch.args.length))
      )
        continue;
      const meant = kernels.filter(({ scope }) => name.length === 1 || scope.at(-1) === name.at(-2));
      const isInDoubt =
        meant.length === 0 ||
        unit.unreadableKernels.some((each) => each.name === name.at(-1)) ||
        hasUnreadHeader(unit) ||
        dependsOnBranch(unit, launch, kernels);
      if (isInDoubt) continue;
      const distance = ({ parameters }: FunctionDeclaration): number =>
        Math.abs(parameters.length - launch.args.length);
      const [kernel] = meant.toSorted((a, b) => distance(a) - distance(b) || Number(!a.body) - Number(!b.body));
      yield { launch, kernel: kernel! };
    }
  }
}

type Mistyped = ReturnType<typeof misfitsIn>[number];

function describeMistyped({ misfit, start }: Mistyped, { unit }: ProgramFacts): Description {
  const { kind, position, kernel, given = "", wanted = "" } = misfit;
  const words = [position, kernel, given, wanted];
  const message =
    kind === "host"
      ? l10n.t(
          "Argument {0} of '{1}' is a NumPy array, which is in host memory. Copy it to the GPU with cupy.asarray.",
          position,
          kernel,
        )
      : kind === "items"
        ? l10n.t(
            "Argument {0} of '{1}' holds {2}, but the kernel takes its bytes as {3}. Make the array with dtype {3}.",
            ...words,
          )
        : l10n.t(
            "Argument {0} of '{1}' is passed as {2}, but the kernel takes its bytes as {3}. Wrap it in numpy.{3}().",
            ...words,
          );
  return { at: { file: unit.file, start, end: start + 1 }, harm: "risk", message };
}

export const launchArguments = defineRule<Miscount | Mistyped>({
  id: "launch-arguments",
  group: "text",
  severity: "error",
  doc: () => ({
    summary: l10n.t("A launch passes fewer or more arguments than its kernel takes."),
    why: l10n.t(
      "The file does not compile. It usually happens when a kernel gains a parameter, such as a length, and one of its launches is forgotten.",
    ),
    limits: l10n.t(
      "It counts the arguments, and checks their types only in a launch from CuPy or PyCUDA, which convert nothing. It is silent where the file includes a header that was not found, since that could declare another kernel of that name.",
    ),
    bad: withBuffer(CLEAR, 1024, "clear<<<4, 256>>>(v);"),
    good: withBuffer(CLEAR, 1024, "clear<<<4, 256>>>(v, n);"),
  }),

  check: (facts) => [...miscountsIn(facts), ...misfitsIn(facts.unit.file)],

  describe(miscount, facts) {
    if ("misfit" in miscount) return describeMistyped(miscount, facts);
    const { launch, kernel } = miscount;
    const counts = [kernel.name, kernel.parameters.length, launch.args.length];
    const missing = missingParameters(miscount, facts).map(({ name }) => name);
    const isNamed = missing.length > 0 && missing.every(Boolean);
    return {
      at: launch.span,
      message: isGenerated(facts.locate(launch.span))
        ? l10n.t(
            "This launch passes too few arguments, so the kernel gets garbage or fails. Arguments that '{0}' takes: {1}; given: {2}.",
            ...counts,
          )
        : isNamed
          ? l10n.t(
              "This launch passes nothing for {3}, so it does not compile. Arguments that '{0}' takes: {1}; given: {2}.",
              ...counts,
              missing.join(", "),
            )
          : l10n.t("This launch does not compile. Arguments that '{0}' takes: {1}; given: {2}.", ...counts),
      related: [[kernel.nameSpan, l10n.t("declared here")]],
    };
  },

  fix: (miscount, facts) => ("misfit" in miscount ? undefined : passMissing(miscount, facts)),
});
