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
import { signatureHelpAt } from "../features/signature-help";
import { createToolkitReference } from "../features/toolkit-reference";
import type { Completion, ReferenceOptions, Signature, ToolkitReference } from "../features/types";
import { textOrNothing } from "../workspace/disk";
import { statOf } from "../workspace/paths";
import { offsetOf, rangeOf } from "./documents";
import type { Notifications } from "./messages";
import { documentFor, isBesideCppTools, type Session } from "./session";

const KINDS: Record<Completion["kind"], CompletionItemKind> = {
  variable: CompletionItemKind.Variable,
  qualifier: CompletionItemKind.Keyword,
  type: CompletionItemKind.Struct,
  function: CompletionItemKind.Function,
  constant: CompletionItemKind.Constant,
  error: CompletionItemKind.EnumMember,
  field: CompletionItemKind.Field,
  launch: CompletionItemKind.Snippet,
  word: CompletionItemKind.Text,
};

export function serveAssistance(session: Session): void {
  const { connection, client, folders } = session;
  let toolkit = toolkitAt(client.toolkitInclude);
  const optionsFor = (file: string): ReferenceOptions => ({ toolkit, besideCppTools: isBesideCppTools(session, file) });

  connection.onNotification("warpwise/toolkit", ({ toolkitInclude }: Notifications["warpwise/toolkit"]) => {
    toolkit = toolkitAt(toolkitInclude ?? undefined);
  });

  connection.onHover(async ({ textDocument, position }, token) => {
    const document = await documentFor(session, textDocument, token);
    if (!document) return null;
    const { file } = document.unit;
    const indexRange = folders.settingsFor(file.path).isOn("hover.indexRange");
    const hover = hoverAt(document, offsetOf(file, position), { ...optionsFor(file.path), indexRange });
    return hover ? { contents: markdown(hover.markdown)!, range: rangeOf(hover.location) } : null;
  });

  connection.onCompletion(async ({ textDocument, position }, token) => {
    const unit = (await documentFor(session, textDocument, token))?.unit;
    const completions = unit ? completionsAt(unit, offsetOf(unit.file, position), optionsFor(unit.file.path)) : [];
    return completions.map((completion) => completionItemOf(completion, client.hasSnippets));
  });

  connection.onCompletionResolve((item) => {
    const documentation = typeof item.data === "string" ? completionDocumentation(item.data, { toolkit }) : undefined;
    return { ...item, documentation: markdown(documentation) };
  });

  connection.onSignatureHelp(async ({ textDocument, position }, token) => {
    const unit = (await documentFor(session, textDocument, token))?.unit;
    const help = unit && signatureHelpAt(unit, offsetOf(unit.file, position), optionsFor(unit.file.path));
    if (!help) return null;
    return { ...help, signatures: help.signatures.map((each) => signatureOf(each, client.hasParameterOffsets)) };
  });
}

/** The extension names the toolkit that it found. Other editors get the one that the environment points to. */
function toolkitAt(named: string | undefined): ToolkitReference | undefined {
  const roots = [process.env.CUDA_HOME, process.env.CUDA_PATH, "/usr/local/cuda", "/opt/cuda"];
  const usual = roots.flatMap((root) => (root ? [path.join(root, "include")] : []));
  const folder = named ?? usual.find((candidate) => statOf(candidate)?.isDirectory());
  return folder ? createToolkitReference(folder, textOrNothing) : undefined;
}

function markdown(value: string | undefined): MarkupContent | undefined {
  return value === undefined ? undefined : { kind: MarkupKind.Markdown, value };
}

function completionItemOf(completion: Completion, hasSnippets: boolean): CompletionItem {
  const { label, kind, detail, replaces, text, filterText, sortText, reference } = completion;
  const snippet = hasSnippets ? completion.snippet : undefined;
  return {
    label,
    kind: KINDS[kind],
    detail,
    filterText,
    sortText,
    textEdit: { range: rangeOf(replaces), newText: snippet ?? text },
    insertTextFormat: snippet === undefined ? undefined : InsertTextFormat.Snippet,
    data: reference,
  };
}

function signatureOf(signature: Signature, hasOffsets: boolean): SignatureInformation {
  return {
    label: signature.label,
    documentation: markdown(signature.markdown),
    parameters: signature.parameters.map(({ start, end, markdown: text }) => ({
      label: hasOffsets ? [start, end] : signature.label.slice(start, end),
      documentation: markdown(text),
    })),
  };
}
