// Answers the requests of messages.ts, but for the workspace check.
import type { CancellationToken } from "vscode-languageserver";
import { codeLenses } from "../features/code-lens";
import type { AnalysedDocument } from "../features/types";
import { RULES } from "../rules";
import { rulePage } from "../rules/page";
import type { Location } from "../source/file";
import { fileOf, offsetOf, rangeOf } from "./documents";
import type { DocumentKernel, ParamsOf, Requests, ResultOf } from "./messages";
import { admit, analysedDocumentFor, type Session } from "./session";

export function serveRequests(session: Session): void {
  function answer<Method extends keyof Requests>(
    method: Method,
    handler: (params: ParamsOf<Method>, token: CancellationToken) => Promise<ResultOf<Method>> | ResultOf<Method>,
  ): void {
    session.connection.onRequest(method as string, (params: ParamsOf<Method>, token: CancellationToken): unknown =>
      handler(params, token),
    );
  }

  answer("warpwise/picture", async ({ textDocument, position, options }, token) => {
    const document = await analysedDocumentFor(session, textDocument, token);
    if (!document) return { picture: null, isUnreadable: true };
    const offset = offsetOf(document.unit.file, position);
    const picture = document.summary.pictureAt(offset, options ?? undefined) ?? null;
    return { picture, isUnreadable: !picture && isUnreadableAt(document, offset) };
  });

  answer("warpwise/kernels", async ({ textDocument }, token) => {
    const document = await analysedDocumentFor(session, textDocument, token);
    return document ? kernelsOf(document) : [];
  });

  answer("warpwise/compileOptions", async ({ textDocument }, token) => {
    await admit(session, token);
    return session.workspace.projects.optionsFor(fileOf(textDocument.uri));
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

function kernelsOf(document: AnalysedDocument): DocumentKernel[] {
  const lenses = codeLenses(document).filter((lens) => lens.kind === "kernel");
  const sharedBytesAt = new Map(lenses.map(({ location, dynamicSharedBytes }) => [location.start, dynamicSharedBytes]));
  return document.summary.kernels
    .filter(({ nameLocation }) => nameLocation.file === document.unit.file)
    .map(({ name, nameLocation, location, block, isBlockAssumed, skipped, accesses }) => ({
      name,
      nameRange: rangeOf(nameLocation),
      range: rangeOf(location),
      block,
      isBlockAssumed,
      sharedBytes: sharedBytesAt.get(nameLocation.start),
      skipped,
      accesses: accesses.map(({ space, op, transactions, ideal }) => ({ space, op, transactions, ideal })),
    }));
}
