import { lex } from "../source/lexer";
import type { TranslationUnit } from "../syntax/unit";
import { openCallsAt, type OpenCall } from "./calls";
import { kernelsOf, matchingKernels, printParameters } from "./functions";
import { launchParameters } from "./launch-text";
import { describeEntry, escapeText, prose } from "./markdown";
import { referenceAt } from "./reference-at";
import { isInsideText } from "./tokens";
import type { ReferenceEntry, ReferenceOptions, Signature, SignatureHelp } from "./types";

export const SIGNATURE_TRIGGERS = ["(", ",", "<"];

interface Parameter {
  readonly text: string;
  readonly markdown?: string;
}

export function signatureHelpAt(
  unit: TranslationUnit,
  offset: number,
  options: ReferenceOptions,
): SignatureHelp | undefined {
  if (isInsideText(unit.file, offset)) return undefined;
  // Inside `sizeof(…)`, or another call that we know nothing of, the call round it still helps.
  for (const call of openCallsAt(lex(unit.file).tokens, offset)) {
    if (options.besideCppTools && call.kind !== "configuration") return undefined;
    const signatures = signaturesOf(unit, call, options);
    if (signatures.length === 0) continue;
    const fitting = signatures.findIndex(({ parameters }) => call.argument < parameters.length);
    return { signatures, activeSignature: Math.max(fitting, 0), activeParameter: call.argument };
  }
  return undefined;
}

function signaturesOf(unit: TranslationUnit, call: OpenCall, options: ReferenceOptions): Signature[] {
  switch (call.kind) {
    case "configuration": {
      const parameters = launchParameters().map((each) => ({
        text: each.declaration,
        markdown: escapeText(each.description),
      }));
      return [signature(`${call.launch.name.text}<<<`, parameters, ">>>")];
    }
    case "kernel-arguments": {
      const signatures = matchingKernels(kernelsOf(unit), { ...call.launch, args: undefined }).map((kernel) => {
        const parameters = printParameters(unit, kernel).map((text) => ({ text }));
        return signature(`${kernel.name}(`, parameters, ")");
      });
      return [...new Map(signatures.map((each) => [each.label, each])).values()];
    }
    case "call": {
      const entry = referenceAt(unit, call.nameIndex, options);
      return entry?.signatures.flatMap((text) => referenceSignature(entry, text)) ?? [];
    }
  }
}

function referenceSignature(entry: ReferenceEntry, written: string): Signature[] {
  const open = written.indexOf("(");
  if (open < 0 || (entry.kind !== "function" && entry.kind !== "qualifier")) return [];
  const parameters = (written.slice(open + 1, -1).match(/(?:[^,(<]|\([^)]*\)|<[^>]*>)+/g) ?? []).map((text) => {
    const description = entry.parameters?.get(/(\w+)\s*(?:=.*)?$/.exec(text)?.[1] ?? "");
    return { text: text.trim(), markdown: description && prose(description) };
  });
  const markdown = describeEntry(entry, { withSignature: false });
  return [{ ...signature(written.slice(0, open + 1), parameters, ")"), markdown }];
}

function signature(opening: string, parameters: readonly Parameter[], closing: string): Signature {
  let start = opening.length;
  return {
    label: `${opening}${parameters.map(({ text }) => text).join(", ")}${closing}`,
    parameters: parameters.map(({ text, markdown }) => {
      const parameter = { start, end: start + text.length, markdown };
      start = parameter.end + ", ".length;
      return parameter;
    }),
  };
}
