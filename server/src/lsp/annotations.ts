// Inlay hints and code lenses.
import * as l10n from "@vscode/l10n";
import { InlayHintKind, type CodeLens, type Command, type InlayHint, type Position } from "vscode-languageserver";
import { codeLenses } from "../features/code-lens";
import { inlayHints } from "../features/inlay-hints";
import type { CodeLens as Lens } from "../features/types";
import { isGenerated } from "../source/offset-map";
import { rangeOf } from "./documents";
import { protocolLocationOf } from "./navigation";
import type { Session } from "./session";
import { analysedDocumentsFor, rangeIn, withoutRepeats } from "./spots";

export function serveAnnotations(session: Session): void {
  const { connection, folders } = session;

  connection.languages.inlayHint.on(async ({ textDocument, range }, token) => {
    const documents = await analysedDocumentsFor(session, textDocument, token);
    const settings = folders.settingsFor(session.documents.fileAt(textDocument.uri));
    const options = {
      transactions: settings.isOn("inlayHints.transactions"),
      launchSize: settings.isOn("inlayHints.launchSize"),
      launchParameters: settings.isOn("inlayHints.launchParameters"),
    };
    const hints = documents.flatMap((document) =>
      inlayHints(document, options).flatMap(({ offset, kind, label, tooltip }): InlayHint[] => {
        // A parameter's name belongs to the character after it, and any other hint to the one before.
        const start = kind === "parameter" ? offset : offset - 1;
        const neighbour = { file: document.unit.file, start, end: start + 1 };
        const position = rangeIn(session, textDocument.uri, neighbour)?.[kind === "parameter" ? "start" : "end"];
        if (!position || isBefore(position, range.start) || isBefore(range.end, position)) return [];
        if (kind !== "parameter") return [{ position, label, tooltip, paddingRight: true, paddingLeft: true }];
        return isGenerated(neighbour)
          ? []
          : [{ position, label, tooltip, paddingRight: true, kind: InlayHintKind.Parameter }];
      }),
    );
    return withoutRepeats(hints, ({ position, label }) => [position, label]);
  });

  connection.onCodeLens(async ({ textDocument }, token): Promise<CodeLens[]> => {
    const lenses = (await analysedDocumentsFor(session, textDocument, token)).flatMap(codeLenses);
    const shown = lenses.flatMap((lens) => {
      const range = rangeIn(session, textDocument.uri, lens.location);
      return range ? commandsOf(session, lens, textDocument.uri).map((command) => ({ range, command })) : [];
    });
    return withoutRepeats(shown, ({ range, command }) => [range, command.command]);
  });
}

function isBefore(a: Position, b: Position): boolean {
  return a.line < b.line || (a.line === b.line && a.character < b.character);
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
    // A program in a cell is built by the notebook's own commands.
    return settings.isOn("codeLens.run") && !lens.location.file.origin ? commands : [];
  }
  const args = [uri, lens.name, rangeOf(lens.location).start.line + 1];
  const runs = settings.isOn("codeLens.run") && !lens.location.file.origin;
  const alone = runs ? [{ title: l10n.t("Run Kernel"), command: "warpwise.runKernel", arguments: args }] : [];
  if (lens.kind === "exercise") return alone;
  if (runs) alone.push({ title: l10n.t("Tune"), command: "warpwise.tuneKernel", arguments: args });
  const launches = lens.launches.map((launch) => protocolLocationOf(session, launch));
  if (launches.length === 0 || !settings.isOn("codeLens.launches")) return alone;
  const title = launches.length === 1 ? l10n.t("1 launch") : l10n.t("{0} launches", launches.length);
  return [
    ...alone,
    { title, command: "warpwise.showLocations", arguments: [uri, rangeOf(lens.location).start, launches] },
  ];
}
