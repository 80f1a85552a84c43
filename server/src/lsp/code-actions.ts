// Quick fixes, fix-all, and the comments that silence a rule.
import * as l10n from "@vscode/l10n";
import { CodeActionKind, type CodeAction, type Range, type TextEdit, type WorkspaceEdit } from "vscode-languageserver";
import type { Edit } from "../rules/finding";
import { isNotebook, isPythonFile } from "../source/embedding";
import type { Location } from "../source/file";
import { planFixes } from "../workspace/fix";
import { mayRaiseHints } from "../workspace/fix-check";
import { placeOf, type Place, type PlacedFinding, type PlacedFix } from "../workspace/results";
import { editSuppressingFile, editSuppressingLine } from "../workspace/suppression";
import { asClientTakes } from "./commands";
import { diagnosticOf } from "./diagnostics";
import { turnOffAction } from "./rule-switch";
import { verdictOn, workOn, type Session } from "./session";
import { locationsIn } from "./spots";

const FIX_ALL = `${CodeActionKind.SourceFixAll}.warpwise`;
const NO_LINES = [0, 0] as const;
export const CODE_ACTION_KINDS = [CodeActionKind.QuickFix, FIX_ALL];

export function serveCodeActions(session: Session): void {
  session.connection.onCodeAction(async ({ textDocument, range, context }, token) => {
    const { documents } = session;
    const file = documents.fileAt(textDocument.uri);
    const only = context?.only;
    const isAsked = (kind: string): boolean => only?.some((wanted) => `${kind}.`.startsWith(`${wanted}.`)) ?? false;
    const isNear = (finding: PlacedFinding): boolean =>
      (!only || isAsked(CodeActionKind.QuickFix)) &&
      (!finding.place.cell || documents.locate(finding.place).uri === textDocument.uri) &&
      touches(finding, range);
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
    // A notebook that is open as plain JSON has no cells to edit.
    if (isNotebook(file) && !documents.cellsOf(file)) return [];
    const near = findings.filter(isNear);
    const fixAll = isAsked(FIX_ALL) || near.length > 0 ? fixAllIn(session, file, findings) : undefined;
    const actions = [
      ...near.flatMap((finding) => quickFixes(session, finding)),
      ...(fixAll && isAsked(FIX_ALL) ? [{ ...fixAll.action, kind: FIX_ALL }] : []),
      ...(fixAll && near.length > 0 && fixAll.count > 1 ? [fixAll.action] : []),
      ...near.flatMap((finding) => suppressions(session, finding)),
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

function suppressions(session: Session, finding: PlacedFinding): CodeAction[] {
  const { rule, place } = finding;
  const at = locationOf(session, place);
  if (!at) return [];
  const forLine = editSuppressingLine(at, rule);
  const action = (title: string, { location, text }: Edit): CodeAction => ({
    title,
    kind: CodeActionKind.QuickFix,
    diagnostics: [diagnosticOf(session, finding)],
    edit: workspaceEditOf(session, [{ place: placeOf(location), text }]),
  });
  return [
    ...(forLine ? [action(l10n.t("Disable {0} for this line", rule), forLine)] : []),
    action(l10n.t("Disable {0} for this file", rule), editSuppressingFile(at, rule)),
  ];
}

/** In Python, the place in the CUDA source that it is a part of. */
function locationOf({ live, workspace }: Session, { file, start, end }: Place): Location | undefined {
  if (isPythonFile(file)) return locationsIn(live.analysisOf(file).parts ?? [], file, start)[0];
  const loaded = workspace.sources.load(file);
  return loaded.kind === "read" ? { file: loaded.file, start, end } : undefined;
}

function workspaceEditOf({ documents }: Session, edits: PlacedFix["edits"]): WorkspaceEdit {
  const changes: Record<string, TextEdit[]> = {};
  for (const { place, text } of edits) {
    const { uri, range } = documents.locate(place);
    (changes[uri] ??= []).push({ range, newText: text });
  }
  return { changes };
}
