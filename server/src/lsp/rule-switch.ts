// The quick fix that turns a rule off for a whole project, in its warpwise.json.
import * as l10n from "@vscode/l10n";
import { applyEdits, modify } from "jsonc-parser";
import path from "node:path";
import { CodeActionKind, MessageType, ShowMessageNotification, type CodeAction } from "vscode-languageserver";
import { CONFIGURATION_FILE, parseConfiguration } from "../workspace/configuration";
import { readText, replaceFile } from "../workspace/disk";
import { ancestors, statOf } from "../workspace/paths";
import type { PlacedFinding } from "../workspace/results";
import { RULE_IDS, unknownRuleMessage } from "../workspace/rule-levels";
import { diagnosticOf } from "./diagnostics";
import { fileOf } from "./documents";
import type { Session } from "./session";

export const TURN_OFF_COMMAND = "warpwise.server.turnRuleOff";

const NEW_CONFIGURATION = '{\n  "version": 1\n}\n';

/** A command and not an edit: the file counts only once it is saved, and may not exist yet. */
export function turnOffAction(session: Session, finding: PlacedFinding): CodeAction {
  const title = l10n.t("Disable {0} for this project", finding.rule);
  const args = [session.documents.uriOf(finding.place.file), finding.rule];
  return {
    title,
    kind: CodeActionKind.QuickFix,
    diagnostics: [diagnosticOf(session, finding)],
    command: { title, command: TURN_OFF_COMMAND, arguments: args },
  };
}

/** The one that applies to the file, or else where a new one belongs. */
function configurationFor({ workspace }: Session, file: string): string {
  const root = workspace.projects.rootOf(file);
  const folder = path.isAbsolute(file) ? path.dirname(file) : root;
  if (!folder) throw new Error(l10n.t("Save the file first, so that it has a project."));
  const candidates = [...ancestors(folder)].map((above) => path.join(above, CONFIGURATION_FILE));
  return candidates.find((candidate) => statOf(candidate)) ?? path.join(root ?? folder, CONFIGURATION_FILE);
}

function writeLevel(file: string, rule: string): void {
  const read = statOf(file) ? readText(file) : ({ kind: "read", text: NEW_CONFIGURATION } as const);
  if (read.kind === "refused") throw new Error(`${file}: ${read.message}`);
  const { text } = read;
  const [problem] = parseConfiguration({ path: file, text }).problems;
  if (problem) throw new Error(`${file}: ${problem.message}`);
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length };
  replaceFile(file, applyEdits(text, modify(text, ["rules", rule], "off", { formattingOptions })));
}

export function turnRuleOff(session: Session, uri: string, rule: string, onWritten: (file: string) => void): void {
  const tell = (type: MessageType, message: string): void =>
    void session.connection.sendNotification(ShowMessageNotification.type, { type, message });
  const file = fileOf(uri);
  try {
    if (!RULE_IDS.includes(rule)) throw new Error(unknownRuleMessage(rule));
    const configuration = configurationFor(session, file);
    writeLevel(configuration, rule);
    onWritten(configuration);
    if (session.workspace.projects.levelFor(file, rule) === "off")
      tell(MessageType.Info, l10n.t("{0} is now off in {1}.", rule, configuration));
    else
      tell(
        MessageType.Warning,
        l10n.t("{0} is now off in {1}, but the setting warpwise.check.rules keeps it on.", rule, configuration),
      );
  } catch (error) {
    tell(MessageType.Error, l10n.t("{0} was not turned off. {1}", rule, (error as Error).message));
  }
}
