// The commands that the server carries out, which need nothing of a client but `workspace/executeCommand`.
import { WorkspaceEdit, type CodeAction, type Command } from "vscode-languageserver";
import { TURN_OFF_COMMAND, turnRuleOff } from "./rule-switch";
import type { Session } from "./session";
import type { WorkspaceCheck } from "./workspace-check";

const CHECK_WORKSPACE_COMMAND = "warpwise.server.checkWorkspace";
const APPLY_EDIT_COMMAND = "warpwise.server.applyEdit";
export const SERVER_COMMANDS = [CHECK_WORKSPACE_COMMAND, APPLY_EDIT_COMMAND, TURN_OFF_COMMAND];

/** `onWritten` hears of each file that a command has changed on disk. */
export function serveCommands(session: Session, check: WorkspaceCheck, onWritten: (file: string) => void): void {
  const { connection, client } = session;
  connection.onExecuteCommand(async ({ command, arguments: args = [] }, token) => {
    const [first, second] = args as unknown[];
    if (command === CHECK_WORKSPACE_COMMAND) return check.checkAll(null, token);
    if (command === APPLY_EDIT_COMMAND && client.appliesEdits && WorkspaceEdit.is(first))
      await connection.workspace.applyEdit({ edit: first });
    if (command === TURN_OFF_COMMAND && typeof first === "string" && typeof second === "string")
      turnRuleOff(session, first, second, onWritten);
    return null;
  });
}

/** A client without literals gets commands, and an edit only if the server may ask it to apply one. */
export function asClientTakes({ client }: Session, actions: readonly CodeAction[]): (CodeAction | Command)[] {
  if (client.hasActionLiterals)
    return actions.map((action) => (client.hasPreferredActions ? action : { ...action, isPreferred: undefined }));
  return actions.flatMap(({ title, edit, command }): Command[] => {
    if (edit) return client.appliesEdits ? [{ title, command: APPLY_EDIT_COMMAND, arguments: [edit] }] : [];
    return command ? [command] : [];
  });
}
