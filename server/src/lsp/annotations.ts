// Inlay hints and code lenses.
import * as l10n from "@vscode/l10n";
import { InlayHintKind, type CodeLens, type Command } from "vscode-languageserver";
import { codeLenses } from "../features/code-lens";
import { inlayHints } from "../features/inlay-hints";
import type { CodeLens as Lens } from "../features/types";
import { offsetOf, positionOf, rangeOf } from "./documents";
import { protocolLocationOf } from "./navigation";
import { analysedDocumentFor, type Session } from "./session";

export function serveAnnotations(session: Session): void {
  const { connection, folders } = session;

  connection.languages.inlayHint.on(async ({ textDocument, range }, token) => {
    const document = await analysedDocumentFor(session, textDocument, token);
    if (!document) return [];
    const { file } = document.unit;
    const settings = folders.settingsFor(file.path);
    const [start, end] = [offsetOf(file, range.start), offsetOf(file, range.end)];
    const hints = inlayHints(document, {
      transactions: settings.isOn("inlayHints.transactions"),
      launchSize: settings.isOn("inlayHints.launchSize"),
      launchParameters: settings.isOn("inlayHints.launchParameters"),
    });
    return hints
      .filter(({ offset }) => start <= offset && offset <= end)
      .map(({ offset, kind, label, tooltip }) => ({
        position: positionOf(file, offset),
        label,
        tooltip,
        paddingRight: true,
        ...(kind === "parameter" ? { kind: InlayHintKind.Parameter } : { paddingLeft: true }),
      }));
  });

  connection.onCodeLens(async ({ textDocument }, token): Promise<CodeLens[]> => {
    const document = await analysedDocumentFor(session, textDocument, token);
    return (document ? codeLenses(document) : []).flatMap((lens) =>
      commandsOf(session, lens, textDocument.uri).map((command) => ({ range: rangeOf(lens.location), command })),
    );
  });
}

function commandsOf(session: Session, lens: Lens, uri: string): Command[] {
  const settings = session.folders.settingsFor(lens.location.file.path);
  if (lens.kind === "main") {
    const commands = [
      { title: l10n.t("Run"), command: "warpwise.run", arguments: [uri] },
      { title: l10n.t("Run on CPU"), command: "warpwise.runOnCpu", arguments: [uri] },
      { title: l10n.t("Check Run"), command: "warpwise.checkRun", arguments: [uri] },
      { title: l10n.t("Benchmark"), command: "warpwise.benchmark", arguments: [uri] },
      { title: l10n.t("Debug"), command: "warpwise.debug", arguments: [uri] },
    ];
    return settings.isOn("codeLens.run") ? commands : [];
  }
  const launches = lens.launches.map((launch) => protocolLocationOf(session, launch));
  if (launches.length === 0 || !settings.isOn("codeLens.launches")) return [];
  const title = launches.length === 1 ? l10n.t("1 launch") : l10n.t("{0} launches", launches.length);
  return [{ title, command: "warpwise.showLocations", arguments: [uri, rangeOf(lens.location).start, launches] }];
}
