// From a launch to its kernel and back, the outline, and kernels by name.
import {
  SymbolKind,
  type DocumentSymbol,
  type Location as ProtocolLocation,
  type SymbolInformation,
} from "vscode-languageserver";
import { definitionsAt, kernelNameAt, referencesAt } from "../features/navigation";
import { outline } from "../features/outline";
import type { Location } from "../source/file";
import type { TranslationUnit } from "../syntax/unit";
import { kernelsMatching } from "../workspace/kernel-search";
import { filesSharing } from "../workspace/links";
import { offsetOf, rangeOf } from "./documents";
import { admit, documentFor, isBesideCppTools, type Session } from "./session";

/** Each is read and parsed while the user waits. */
const MAX_OTHER_FILES = 20;

export function serveNavigation(session: Session): void {
  const { connection, client, workspace, live } = session;
  const place = (location: Location): ProtocolLocation => protocolLocationOf(session, location);

  function othersAt(unit: TranslationUnit, offset: number): TranslationUnit[] {
    const kernel = kernelNameAt(unit, offset);
    const files = kernel ? filesSharing(workspace.index, unit.file.path, kernel).slice(0, MAX_OTHER_FILES) : [];
    return files.flatMap((file) => live.analysisOf(file).unit ?? []);
  }

  connection.onDefinition(async ({ textDocument, position }, token) => {
    const unit = (await documentFor(session, textDocument, token))?.unit;
    if (!unit) return [];
    const offset = offsetOf(unit.file, position);
    return definitionsAt(unit, offset, othersAt(unit, offset)).map(place);
  });

  connection.onReferences(async ({ textDocument, position, context }, token) => {
    const unit = (await documentFor(session, textDocument, token))?.unit;
    if (!unit) return [];
    const offset = offsetOf(unit.file, position);
    return referencesAt(unit, offset, context.includeDeclaration, othersAt(unit, offset)).map(place);
  });

  connection.onDocumentSymbol(async ({ textDocument }, token): Promise<DocumentSymbol[] | SymbolInformation[]> => {
    const unit = (await documentFor(session, textDocument, token))?.unit;
    const symbols = unit ? outline(unit, { besideCppTools: isBesideCppTools(session, unit.file.path) }) : [];
    const kind = SymbolKind.Function;
    if (!client.hasNestedSymbols)
      return symbols.map(({ name, location }) => ({ name, kind, location: place(location) }));
    return symbols.map(({ name, detail, location, nameLocation }) => ({
      name,
      detail,
      kind,
      range: rangeOf(location),
      selectionRange: rangeOf(nameLocation),
    }));
  });

  connection.onWorkspaceSymbol(async ({ query }, token) => {
    await admit(session, token);
    const kernels = kernelsMatching(workspace, query);
    return kernels.map(({ name, location }) => ({ name, kind: SymbolKind.Function, location: place(location) }));
  });
}

export function protocolLocationOf({ documents }: Session, location: Location): ProtocolLocation {
  return { uri: documents.uriOf(location.file.path), range: rangeOf(location) };
}
