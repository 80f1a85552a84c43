// From a document and a position to the unit that holds it. A Python file or a notebook has one for each CUDA source.
import type { CancellationToken, Position, Range, TextDocumentIdentifier } from "vscode-languageserver";
import type { AnalysedDocument } from "../features/types";
import type { Location } from "../source/file";
import { isGenerated, offsetFrom } from "../source/offset-map";
import type { Analysis } from "../workspace/engine";
import { placeOf } from "../workspace/results";
import { runToEnd, type Steps } from "../workspace/slices";
import { offsetOf } from "./documents";
import { admit, workOn, type Session } from "./session";

export interface Spot extends AnalysedDocument {
  /** In the unit's own file. */
  readonly offset: number;
}

interface SpotParams {
  readonly textDocument: TextDocumentIdentifier;
  readonly position: Position;
}

/** None for a file that was refused, or has no CUDA. */
export function analysesOf({ documents, live }: Session, uri: string): readonly Analysis[] {
  const file = documents.fileAt(uri);
  const analysis = documents.lacksCuda(file) ? undefined : live.analysisOf(file);
  return analysis?.parts ?? (analysis?.unit ? [analysis] : []);
}

/** Where a place in a user's file is in the units: first in what was written as CUDA, and then in Python's launches. */
export function locationsIn(
  analyses: readonly Analysis[],
  path: string,
  offset: number,
): (Location & { analysis: Analysis })[] {
  const found = analyses.flatMap((analysis) => {
    const file = analysis.unit?.file;
    const start = file?.origin ? offsetFrom(file, path, offset) : offset;
    return file && start !== undefined ? { file, start, end: start, analysis } : [];
  });
  return found.sort((a, b) => Number(isGenerated(a)) - Number(isGenerated(b)));
}

function locate(session: Session, { textDocument: { uri }, position }: SpotParams): ReturnType<typeof locationsIn> {
  const analyses = analysesOf(session, uri);
  const loaded = analyses[0] && session.workspace.sources.load(session.documents.fileAt(uri));
  if (loaded?.kind !== "read") return [];
  const { file } = loaded;
  const offset = file.notebook ? session.documents.offsetInCell(file, uri, position) : offsetOf(file, position);
  return offset === undefined ? [] : locationsIn(analyses, file.path, offset);
}

/** For a request that seldom needs more than the syntax. Python's own code is left to Python's tools. */
export async function spotFor(
  session: Session,
  params: SpotParams,
  token: CancellationToken,
): Promise<Spot | undefined> {
  await admit(session, token);
  const [found] = locate(session, params);
  if (!found || isGenerated(found)) return undefined;
  const { analysis, start } = found;
  return {
    unit: analysis.unit!,
    offset: start,
    get summary() {
      return runToEnd(analysis.summary())!;
    },
  };
}

function* analysed(analysis: Analysis): Steps<AnalysedDocument | undefined> {
  const summary = yield* analysis.summary();
  return analysis.unit && summary && { unit: analysis.unit, summary };
}

/** The same for a request that needs the analysis, which may be about a launch in Python. */
export function analysedSpotFor(
  session: Session,
  params: SpotParams,
  token: CancellationToken,
): Promise<Spot | undefined> {
  return workOn(session, token, function* () {
    const [found] = locate(session, params);
    const document = found && (yield* analysed(found.analysis));
    return document && { ...document, offset: found.start };
  });
}

/** For a request about a whole document. Those of a notebook's other cells are among them. */
export function analysedDocumentsFor(
  session: Session,
  { uri }: TextDocumentIdentifier,
  token: CancellationToken,
): Promise<AnalysedDocument[]> {
  return workOn(session, token, function* () {
    const documents: AnalysedDocument[] = [];
    for (const analysis of analysesOf(session, uri)) documents.push(...[(yield* analysed(analysis)) ?? []].flat());
    return documents;
  });
}

/** Undefined where it was written in another file or cell. */
export function rangeIn({ documents }: Session, uri: string, location: Location): Range | undefined {
  const place = placeOf(location);
  const shown = documents.locate(place);
  return place.file === documents.fileAt(uri) && (!place.cell || shown.uri === uri) ? shown.range : undefined;
}

/** One string may go into several sources. */
export function withoutRepeats<Item>(items: readonly Item[], keyOf: (item: Item) => unknown): Item[] {
  const first = new Map<string, Item>();
  for (const item of items) {
    const key = JSON.stringify(keyOf(item));
    if (!first.has(key)) first.set(key, item);
  }
  return [...first.values()];
}
