// Quick fixes, fix-all, and the comments that silence a rule.
import * as l10n from "@vscode/l10n";
import { CodeActionKind, type CodeAction, type Range, type TextEdit, type WorkspaceEdit } from "vscode-languageserver";
import type { Edit } from "../rules/finding";
import type { SourceFile } from "../source/file";
import { planFixes } from "../workspace/fix";
import { mayRaiseHints } from "../workspace/fix-check";
import { placeOf, type PlacedFinding, type PlacedFix } from "../workspace/results";
import { editSuppressingFile, editSuppressingLine } from "../workspace/suppression";
import { asClientTakes } from "./commands";
import { diagnosticOf } from "./diagnostics";
import { fileOf, rangeOfPlace } from "./documents";
import { turnOffAction } from "./rule-switch";
import { verdictOn, workOn, type Session } from "./session";

const FIX_ALL = `${CodeActionKind.SourceFixAll}.warpwise`;
const NO_LINES = [0, 0] as const;
export const CODE_ACTION_KINDS = [CodeActionKind.QuickFix, FIX_ALL];

export function serveCodeActions(session: Session): void {
  session.connection.onCodeAction(async ({ textDocument, range, context }, token) => {
    const file = fileOf(textDocument.uri);
    const only = context?.only;
    const isAsked = (kind: string): boolean => only?.some((wanted) => `${kind}.`.startsWith(`${wanted}.`)) ?? false;
    const isNear = (finding: PlacedFinding): boolean =>
      (!only || isAsked(CodeActionKind.QuickFix)) && touches(finding, range);
    const { findings } = await workOn(session, token, function* () {
      // Editors ask at every move of the cursor, mostly far from any finding.
      const plain = yield* verdictOn(session, file);
      const isNearby = plain.findings.some(isNear);
      const lines = [range.start.line + 1, range.end.line + 1] as const;
      const request = {
        file,
        lines: isNearby ? lines : NO_LINES,
        hints: mayRaiseHints(session.workspace.projects, file),
      };
      return isNearby || isAsked(FIX_ALL) ? yield* session.live.verdictWithFixesOn(file, request) : plain;
    });
    const loaded = session.workspace.sources.load(file);
    if (loaded.kind === "refused") return [];
    const near = findings.filter(isNear);
    const fixAll = isAsked(FIX_ALL) || near.length > 0 ? fixAllIn(session, file, findings) : undefined;
    const actions = [
      ...near.flatMap((finding) => quickFixes(session, finding)),
      ...(fixAll && isAsked(FIX_ALL) ? [{ ...fixAll.action, kind: FIX_ALL }] : []),
      ...(fixAll && near.length > 0 && fixAll.count > 1 ? [fixAll.action] : []),
      ...near.flatMap((finding) => suppressions(session, loaded.file, finding)),
      ...near.map((finding) => turnOffAction(session, finding)),
    ];
    const distinct = new Map(actions.map((each) => [JSON.stringify([each.title, each.kind, each.edit]), each]));
    return asClientTakes(session, [...distinct.values()]);
  });
}

/** By whole lines, so that the cursor need not be on the very word. */
function touches({ place }: PlacedFinding, { start, end }: Range): boolean {
  return place.line - 1 <= end.line && start.line <= place.endLine - 1;
}

function quickFixes(session: Session, finding: PlacedFinding): CodeAction[] {
  return finding.fixes.map(({ title, edits }, index) => ({
    title,
    kind: CodeActionKind.QuickFix,
    diagnostics: [diagnosticOf(session, finding)],
    isPreferred: index === 0,
    edit: workspaceEditOf(session, edits),
  }));
}

/** What `warpwise check --fix` would do first. */
function fixAllIn(
  session: Session,
  file: string,
  findings: readonly PlacedFinding[],
): { action: CodeAction; count: number } | undefined {
  const plan = planFixes(findings.filter(({ severity }) => severity !== "hint")).get(file);
  const title = l10n.t("Apply all safe Warpwise fixes");
  return (
    plan && {
      action: { title, kind: CodeActionKind.QuickFix, edit: workspaceEditOf(session, plan.edits) },
      count: plan.cured.length,
    }
  );
}

function suppressions(session: Session, file: SourceFile, finding: PlacedFinding): CodeAction[] {
  const { rule, place } = finding;
  const action = (title: string, { location, text }: Edit): CodeAction => ({
    title,
    kind: CodeActionKind.QuickFix,
    diagnostics: [diagnosticOf(session, finding)],
    edit: workspaceEditOf(session, [{ place: placeOf(location), text }]),
  });
  return [
    action(l10n.t("Disable {0} for this line", rule), editSuppressingLine(file, place.line, rule)),
    action(l10n.t("Disable {0} for this file", rule), editSuppressingFile(file, rule)),
  ];
}

function workspaceEditOf({ documents }: Session, edits: PlacedFix["edits"]): WorkspaceEdit {
  const changes: Record<string, TextEdit[]> = {};
  for (const { place, text } of edits)
    (changes[documents.uriOf(place.file)] ??= []).push({ range: rangeOfPlace(place), newText: text });
  return { changes };
}
