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
import { placeOf } from "../workspace/results";
import { rangeOf } from "./documents";
import { admit, isBesideCppTools, type Session } from "./session";
import { analysesOf, spotFor, type Spot } from "./spots";

/** Each is read and parsed while the user waits. */
const MAX_OTHER_FILES = 20;

export function serveNavigation(session: Session): void {
  const { connection, client, workspace, live } = session;
  const place = (location: Location): ProtocolLocation => protocolLocationOf(session, location);

  function othersAt({ unit, offset }: Spot): TranslationUnit[] {
    const kernel = kernelNameAt(unit, offset);
    const files = kernel ? filesSharing(workspace.index, unit.file.path, kernel).slice(0, MAX_OTHER_FILES) : [];
    return files.flatMap((file) => live.analysisOf(file).unit ?? []);
  }

  connection.onDefinition(async (params, token) => {
    const spot = await spotFor(session, params, token);
    return spot ? definitionsAt(spot.unit, spot.offset, othersAt(spot)).map(place) : [];
  });

  connection.onReferences(async (params, token) => {
    const spot = await spotFor(session, params, token);
    return spot
      ? referencesAt(spot.unit, spot.offset, params.context.includeDeclaration, othersAt(spot)).map(place)
      : [];
  });

  connection.onDocumentSymbol(async ({ textDocument }, token): Promise<DocumentSymbol[] | SymbolInformation[]> => {
    await admit(session, token);
    // Python's own tools give its outline.
    const unit = analysesOf(session, textDocument.uri).find((each) => !each.unit?.file.origin)?.unit;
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
  return documents.locate(placeOf(location));
}
