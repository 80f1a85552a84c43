import * as l10n from "@vscode/l10n";
import type { ProgramFacts } from "../analysis/facts";
import { hasJump } from "../analysis/interpreter/shapes";
import type { Location } from "../source/file";
import type { Span } from "../syntax/ir";
import type { Edit } from "./finding";
import { ancestorsOf, fixOf, insertAt, insertBeside, lineEndOf, sourceOf, statementAt } from "./support/editing";
import { CLEAR, withBuffer } from "./support/examples";
import { defineRule, hostFaults } from "./support/rule";

const CHECK = 'if (cudaError_t error = cudaGetLastError()) fprintf(stderr, "%s\\n", cudaGetErrorString(error));';
const LAUNCH = "clear<<<n / 256, 256>>>(v, n);";

/** The macro with which the function checks its earlier calls, unless that returns and so could leak. */
function ownCheck(facts: ProgramFacts, launch: Span): string | undefined {
  const body = ancestorsOf(facts, launch).find((node) => node.kind === "block");
  for (const statement of body?.statements ?? []) {
    if (statement.span.last >= launch.first) break;
    const text = hasJump(statement) ? "" : (sourceOf(facts, statement.span) ?? "");
    const name = /^(\w*(?:check|chk|safe|handle)\w*)\s*\(\s*cuda[A-Z]\w*\s*\([^;"]*\)\s*\)\s*;$/i.exec(text)?.[1];
    if (name) return name;
  }
  return undefined;
}

/** Below the file's opening comment, and below a precompiled header, which must come first. */
function includeStdio(location: Location): Edit[] {
  const { text } = location.file;
  if (/<(cstdio|stdio\.h)>/.test(text.slice(0, location.start))) return [];
  const opening =
    /^(\/\/.*\r?\n|\/\*(?:(?!\*\/)[^])*\*\/\r?\n|\r?\n|#(pragma once|include "(stdafx|pch)\.h").*\r?\n)*/.exec(
      text,
    )![0];
  return [insertAt(location, opening.length, `#include <cstdio>${lineEndOf(location)}`)];
}

export const uncheckedLaunch = defineRule({
  id: "unchecked-launch",
  group: "host",
  severity: "hint",
  doc: () => ({
    summary: l10n.t("Nothing asks whether a launch worked."),
    why: l10n.t(
      "A launch that the GPU refuses fails silently, and `cudaDeviceSynchronize` does not report it. Only `cudaGetLastError` and `cudaPeekAtLastError` do.",
    ),
    limits: l10n.t("One check counts for all the launches before it. A caller in another file may do the checking."),
    bad: withBuffer(CLEAR, 1024, LAUNCH),
    good: withBuffer(`#include <cstdio>\n\n${CLEAR}`, 1024, LAUNCH, CHECK),
  }),

  check: (facts) => hostFaults(facts, "unchecked-launch"),

  describe: ({ span }) => ({
    at: { ...span, last: span.first },
    message: l10n.t("If this launch fails, nothing will say so. Check cudaGetLastError() after it."),
  }),

  fix({ span }, facts) {
    const placed = statementAt(facts, span);
    if (placed?.statement.kind !== "expression") return undefined;
    const macro = ownCheck(facts, span);
    const check = insertBeside(facts, placed, "after", macro ? `${macro}(cudaGetLastError());` : CHECK);
    const include = macro ? [] : includeStdio(facts.locate(span));
    return fixOf(l10n.t("Check the launch for errors"), false, ...include, ...check);
  },
});
