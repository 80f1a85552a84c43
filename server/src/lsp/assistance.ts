// Hover, completion and signature help.
import path from "node:path";
import {
  CompletionItemKind,
  InsertTextFormat,
  MarkupKind,
  type CompletionItem,
  type MarkupContent,
  type SignatureInformation,
} from "vscode-languageserver";
import { completionDocumentation, completionsAt } from "../features/completion";
import { hoverAt } from "../features/hover";
import { plainText } from "../features/markdown";
import { signatureHelpAt } from "../features/signature-help";
import { createToolkitReference } from "../features/toolkit-reference";
import type { Completion, ReferenceOptions, Signature, ToolkitReference } from "../features/types";
import { editAtOrigin } from "../source/offset-map";
import { textOrNothing } from "../workspace/disk";
import { statOf } from "../workspace/paths";
import type { Client } from "./client";
import { rangeOf } from "./documents";
import type { Notifications } from "./messages";
import { isBesideCppTools, type Session } from "./session";
import { spotFor } from "./spots";

/** A second kind is for clients that know only those of the protocol's first version. */
const KINDS: Record<Completion["kind"], readonly CompletionItemKind[]> = {
  variable: [CompletionItemKind.Variable],
  qualifier: [CompletionItemKind.Keyword],
  type: [CompletionItemKind.Struct, CompletionItemKind.Class],
  function: [CompletionItemKind.Function],
  constant: [CompletionItemKind.Constant, CompletionItemKind.Value],
  error: [CompletionItemKind.EnumMember, CompletionItemKind.Enum],
  field: [CompletionItemKind.Field],
  launch: [CompletionItemKind.Snippet],
  word: [CompletionItemKind.Text],
};

export function serveAssistance(session: Session): void {
  const { connection, client, folders } = session;
  let toolkit = toolkitAt(client.toolkitInclude);
  const optionsFor = (file: string): ReferenceOptions => ({ toolkit, besideCppTools: isBesideCppTools(session, file) });

  connection.onNotification("warpwise/toolkit", ({ toolkitInclude }: Notifications["warpwise/toolkit"]) => {
    toolkit = toolkitAt(toolkitInclude ?? undefined);
  });

  connection.onHover(async (params, token) => {
    const document = await spotFor(session, params, token);
    if (!document) return null;
    const { file } = document.unit;
    const indexRange = folders.settingsFor(file.path).isOn("hover.indexRange");
    const hover = hoverAt(document, document.offset, { ...optionsFor(file.path), indexRange });
    if (!hover) return null;
    // A bare string in a hover would be Markdown again.
    const contents = client.rendersMarkdown.hover
      ? { kind: MarkupKind.Markdown, value: hover.markdown }
      : { kind: MarkupKind.PlainText, value: plainText(hover.markdown) };
    return { contents, range: rangeOf(hover.location) };
  });

  connection.onCompletion(async (params, token) => {
    const spot = await spotFor(session, params, token);
    const completions = spot ? completionsAt(spot.unit, spot.offset, optionsFor(spot.unit.file.path)) : [];
    return completions.flatMap((completion) => completionItemOf(completion, client) ?? []);
  });

  connection.onCompletionResolve((item) => {
    const documentation = typeof item.data === "string" ? completionDocumentation(item.data, { toolkit }) : undefined;
    return { ...item, documentation: documentationOf(documentation, client.rendersMarkdown.completion) };
  });

  connection.onSignatureHelp(async (params, token) => {
    const spot = await spotFor(session, params, token);
    const help = spot && signatureHelpAt(spot.unit, spot.offset, optionsFor(spot.unit.file.path));
    if (!help) return null;
    return { ...help, signatures: help.signatures.map((each) => signatureOf(each, client)) };
  });
}

/** The extension names the toolkit that it found. Other editors get the one that the environment points to. */
function toolkitAt(named: string | undefined): ToolkitReference | undefined {
  const roots = [process.env.CUDA_HOME, process.env.CUDA_PATH, "/usr/local/cuda", "/opt/cuda"];
  const usual = roots.flatMap((root) => (root ? [path.join(root, "include")] : []));
  const folder = named ?? usual.find((candidate) => statOf(candidate)?.isDirectory());
  return folder ? createToolkitReference(folder, textOrNothing) : undefined;
}

function documentationOf(markdown: string | undefined, isRendered: boolean): MarkupContent | string | undefined {
  if (markdown === undefined) return undefined;
  return isRendered ? { kind: MarkupKind.Markdown, value: markdown } : plainText(markdown);
}

function completionItemOf(completion: Completion, client: Client): CompletionItem | undefined {
  const { label, kind, detail, replaces, text, filterText, sortText, reference } = completion;
  const edit = editAtOrigin({ location: replaces, text });
  if (!edit) return undefined;
  // Escaping for a Python string would spoil a snippet's own syntax.
  const snippet = client.hasSnippets && edit.text === text ? completion.snippet : undefined;
  return {
    label,
    kind: KINDS[kind].find((each) => client.knowsCompletionKind(each)),
    detail,
    filterText,
    sortText,
    textEdit: { range: rangeOf(edit.location), newText: snippet ?? edit.text },
    insertTextFormat: snippet === undefined ? undefined : InsertTextFormat.Snippet,
    data: reference,
  };
}

function signatureOf(signature: Signature, { hasParameterOffsets, rendersMarkdown }: Client): SignatureInformation {
  return {
    label: signature.label,
    documentation: documentationOf(signature.markdown, rendersMarkdown.signature),
    parameters: signature.parameters.map(({ start, end, markdown: text }) => ({
      label: hasParameterOffsets ? [start, end] : signature.label.slice(start, end),
      documentation: documentationOf(text, rendersMarkdown.signature),
    })),
  };
}
