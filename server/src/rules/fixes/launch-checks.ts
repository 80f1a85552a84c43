// Asks after a launch whether it worked.
import * as l10n from "@vscode/l10n";
import type { ProgramFacts } from "../../analysis/facts";
import { GUESS } from "../../analysis/guesses";
import { onceEach } from "../../source/remembering";
import { hasJump } from "../../analysis/interpreter/shapes";
import type { SourceFile } from "../../source/file";
import type { Block, Span } from "../../syntax/ir";
import type { Edit, Fix } from "../finding";
import { ancestorsOf, sourceOf } from "../support/code";
import { fixOf, insertAt, insertBeside, lineEndOf, statementAt } from "./editing";

export const CHECK = 'if (cudaError_t error = cudaGetLastError()) fprintf(stderr, "%s\\n", cudaGetErrorString(error));';

const CHECKED_CALL = /^(\w+)\s*\(\s*cuda[A-Z]\w*\s*\([^;"]*\)\s*\)\s*;$/;

/** The first use of a macro with which a function checks its calls, unless that returns and so could leak. */
const firstCheckIn = onceEach((facts: ProgramFacts) =>
  onceEach((body: Block): { name?: string; span?: Span } => {
    for (const statement of body.statements) {
      const name = hasJump(statement) ? undefined : CHECKED_CALL.exec(sourceOf(facts, statement.span) ?? "")?.[1];
      if (name && name !== "assert" && GUESS.checksErrors(name)) return { name, span: statement.span };
    }
    return {};
  }),
);

/** Where the file includes the header outside any `#if`, and where it could. */
const stdioIn = onceEach(({ text }: SourceFile) => {
  const included = /^[ \t]*#[ \t]*include[ \t]*<(cstdio|stdio\.h)>/m.exec(text)?.index ?? Infinity;
  const before = text.slice(0, included);
  const depth =
    (before.match(/^[ \t]*#[ \t]*if/gm)?.length ?? 0) - (before.match(/^[ \t]*#[ \t]*endif/gm)?.length ?? 0);
  // Below the file's opening comment and include guard, and below a precompiled header, which must come first.
  const opening =
    /^(\/\/.*\r?\n|\/\*(?:(?!\*\/)[^])*\*\/[ \t]*\r?\n|\r?\n|#(pragma once|include "(stdafx|pch)\.h").*\r?\n|#ifndef (\w+)\r?\n#define \4\r?\n)*/.exec(
      text,
    )![0];
  return { included: depth > (opening.includes("#ifndef") ? 1 : 0) ? Infinity : included, top: opening.length };
});

function includeStdio(facts: ProgramFacts, launch: Span): Edit[] {
  const location = facts.locate(launch);
  const { included, top } = stdioIn(location.file);
  return included < location.start ? [] : [insertAt(location, top, `#include <cstdio>${lineEndOf(location)}`)];
}

export function checkLaunch({ span }: { span: Span }, facts: ProgramFacts): Fix | undefined {
  const placed = statementAt(facts, span);
  const body = ancestorsOf(facts, span).find((node) => node.kind === "block");
  if (placed?.statement.kind !== "expression" || !body) return undefined;
  const own = firstCheckIn(facts)(body);
  const macro = own.span && own.span.last < span.first ? own.name : undefined;
  const check = insertBeside(facts, placed, "after", macro ? `${macro}(cudaGetLastError());` : CHECK);
  return fixOf(l10n.t("Check the launch for errors"), false, ...(macro ? [] : includeStdio(facts, span)), ...check);
}
