// Each rule's page ships inside the extension, so it opens with no network.
import * as l10n from "@vscode/l10n";
import * as vscode from "vscode";
import { localisedPage, showPage } from "../editor/pages";

/** The server links a finding to a Markdown file. In the editor that link should open the rendered page. */
export function withRenderedRulePages(target: string): vscode.Uri {
  const rule = /^file:.*\/docs\/rules\/(?:[\w-]+\/)?([\w-]+)\.md$/.exec(target)?.[1];
  if (!rule) return vscode.Uri.parse(target);
  return vscode.Uri.from({ scheme: "command", path: "warpwise.openRule", query: JSON.stringify([rule]) });
}

export async function openRule(root: vscode.Uri, given: unknown): Promise<void> {
  const files = await vscode.workspace.fs.readDirectory(vscode.Uri.joinPath(root, "docs", "rules"));
  const rules = files.flatMap(([name]) => /^([a-z][a-z-]*)(?=\.md$)/.exec(name)?.[1] ?? []);
  const rule =
    rules.find((each) => each === given) ??
    (await vscode.window.showQuickPick(rules, { placeHolder: l10n.t("Which rule?") }));
  if (!rule) return;
  await showPage(await localisedPage(root, `docs/rules/${rule}.md`, `docs/rules/zh-cn/${rule}.md`));
}
