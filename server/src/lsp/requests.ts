// Answers the requests of messages.ts, but for the workspace check.
import type { CancellationToken } from "vscode-languageserver";
import { codeLenses } from "../features/code-lens";
import { isInOwnFile, kernelsOf as declaredKernelsOf } from "../features/functions";
import { endOfCode } from "../features/tokens";
import type { AnalysedDocument } from "../features/types";
import { RULES } from "../rules";
import { rulePage } from "../rules/page";
import { isPythonFile } from "../source/embedding";
import type { Location } from "../source/file";
import { deviceSourcesOf } from "./device-sources";
import { fileOf, positionOf, rangeOf } from "./documents";
import type { DocumentAccess, DocumentKernel, ParamsOf, Requests, ResultOf } from "./messages";
import { askPlanner } from "./planning";
import { admit, type Session } from "./session";
import { analysedDocumentsFor, analysedSpotFor, rangeIn, withoutRepeats } from "./spots";

export function serveRequests(session: Session): void {
  function answer<Method extends keyof Requests>(
    method: Method,
    handler: (params: ParamsOf<Method>, token: CancellationToken) => Promise<ResultOf<Method>> | ResultOf<Method>,
  ): void {
    session.connection.onRequest(method as string, (params: ParamsOf<Method>, token: CancellationToken): unknown =>
      handler(params, token),
    );
  }

  answer("warpwise/picture", async (params, token) => {
    const document = await analysedSpotFor(session, params, token);
    if (!document)
      return { picture: null, isUnreadable: !isPythonFile(session.documents.fileAt(params.textDocument.uri)) };
    const { offset } = document;
    const picture = document.summary.pictureAt(offset, params.options ?? undefined) ?? null;
    return { picture, isUnreadable: !picture && isUnreadableAt(document, offset) };
  });

  answer("warpwise/kernels", async ({ textDocument }, token) => {
    const documents = await analysedDocumentsFor(session, textDocument, token);
    const isHere = (location: Location): boolean => !!rangeIn(session, textDocument.uri, location);
    return withoutRepeats(
      documents.flatMap((each) => kernelsOf(each, isHere)),
      ({ name, nameRange }) => [name, nameRange],
    );
  });

  answer("warpwise/accesses", async ({ textDocument }, token) => {
    const documents = await analysedDocumentsFor(session, textDocument, token);
    // They are matched with what a run on the CPU counted, which takes no Python.
    return documents.filter(({ unit }) => !unit.file.origin).flatMap(accessesOf);
  });

  answer("warpwise/deviceSources", async ({ textDocument }, token) => {
    await admit(session, token);
    return deviceSourcesOf(session, fileOf(textDocument.uri));
  });

  answer("warpwise/compileOptions", async ({ textDocument }, token) => {
    await admit(session, token);
    return session.workspace.projects.optionsFor(fileOf(textDocument.uri));
  });

  answer("warpwise/planner", async (params, token) => {
    await admit(session, token);
    return askPlanner(session, fileOf(params.textDocument.uri), params);
  });

  answer("warpwise/rulePage", (params) => {
    const rule = RULES.find(({ id }) => id === params.rule);
    return rule ? rulePage(rule) : null;
  });
}

function isUnreadableAt({ unit, summary }: AnalysedDocument, offset: number): boolean {
  const holds = ({ file, start, end }: Location): boolean => file === unit.file && start <= offset && offset <= end;
  return (
    summary.kernels.some(({ skipped, location }) => skipped === "unreadable" && holds(location)) ||
    unit.declarations.some((each) => each.kind === "function" && each.isDamaged && holds(unit.locate(each.span)))
  );
}

function kernelsOf(document: AnalysedDocument, isHere: (location: Location) => boolean): DocumentKernel[] {
  const lenses = codeLenses(document).filter((lens) => lens.kind === "kernel");
  const sharedBytesAt = new Map(lenses.map(({ location, dynamicSharedBytes }) => [location.start, dynamicSharedBytes]));
  const { unit } = document;
  const templates = declaredKernelsOf(unit).filter(({ templateParameters }) => templateParameters?.length);
  const templateStarts = new Set(
    templates.map(({ nameSpan }) => unit.locate(nameSpan)).flatMap((at) => (isInOwnFile(unit, at) ? [at.start] : [])),
  );
  return document.summary.kernels
    .filter(({ nameLocation }) => nameLocation.file === document.unit.file && isHere(nameLocation))
    .map(({ name, nameLocation, location, block, isBlockAssumed, skipped, accesses }) => ({
      name,
      nameRange: rangeOf(nameLocation),
      range: rangeOf(location),
      isTemplate: templateStarts.has(nameLocation.start),
      block,
      isBlockAssumed,
      sharedBytes: sharedBytesAt.get(nameLocation.start),
      skipped,
      accesses: accesses.map(({ space, op, transactions, ideal }) => ({ space, op, transactions, ideal })),
    }));
}

function accessesOf({ unit, summary }: AnalysedDocument): DocumentAccess[] {
  const written = new Map<string, DocumentAccess>();
  for (const { location, array, space, op, transactions } of summary.kernels.flatMap(({ accesses }) => accesses)) {
    if (!isInOwnFile(unit, location)) continue;
    const key = `${location.start} ${location.end} ${array} ${op}`;
    const range = rangeOf(location);
    const lines = { line: range.start.line + 1, endLine: range.end.line + 1 };
    const hintPosition = positionOf(unit.file, endOfCode(location));
    const isPredicted = transactions !== null && written.get(key)?.isPredicted !== false;
    written.set(key, { array, space, op, ...lines, range, hintPosition, isPredicted });
  }
  return [...written.values()];
}
