// Puts each of the tools' messages at its place in the user's own files, with its cause and cure.
import * as l10n from "@vscode/l10n";
import { lineText, positionAt } from "../../server/src/api";
import type { Toolchain } from "../find/toolchain";
import { excerpt } from "../system/probe";
import type { System } from "../system/system";
import { explainMessage } from "./explanations";
import { namesInSymbol } from "./mangling";
import { parseMessages, type Message } from "./messages";
import type { Source } from "./sources";
import type { BuildDiagnostic } from "./types";

export interface DiagnosticContext {
  readonly system: System;
  readonly toolchain: Toolchain;
  /** Where the tools ran. */
  readonly cwd: string;
  readonly files?: readonly Source[];
  readonly aliases?: ReadonlyMap<string, string>;
}

type Place = Pick<BuildDiagnostic, "file" | "line" | "column">;

const GENERATED_FILE = /tmpxft_|^<.*>$|\.(o|obj)$/;

function occurrences(text: string, word: string): number[] {
  const pattern = /^\w/.test(word) ? `(?<!\\w)${word}(?!\\w)` : word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return [...text.matchAll(new RegExp(pattern, "g"))].map((match) => match.index);
}

/** The echoed line has its macros expanded, so the word under the caret is looked for in the real one. */
function columnOfEcho({ before, after }: NonNullable<Message["echo"]>, line: string): number | undefined {
  const word = /^(?:\w+|\S)/.exec(after)?.[0];
  if (!word) return undefined;
  const found = occurrences(line, word);
  const at = found[occurrences(before, word).length] ?? found.at(-occurrences(after, word).length);
  return at === undefined ? undefined : at + 1;
}

/** gcc counts columns as a terminal shows them; an editor counts characters. */
function columnOfDisplay(displayed: number, line: string): number {
  let width = 0;
  let index = 0;
  for (; index < line.length && width < displayed - 1; index++)
    width += line[index] === "\t" ? 8 - (width % 8) : /[\u2e80-\ud7a3\uff01-\uff60]/.test(line[index]!) ? 2 : 1;
  return index + 1;
}

function placeOfSymbol(symbol: string, files: readonly Source[]): Place {
  const name = namesInSymbol(symbol).at(-1)!;
  for (const file of files) {
    const entity = [...file.outline.defined, ...file.outline.declared].find((each) => each.name === name);
    const offset = entity?.offset ?? (file.outline.nameCounts.has(name) ? occurrences(file.text, name)[0] : undefined);
    if (offset !== undefined) return { file: file.path, ...positionAt(file, offset) };
  }
  return {};
}

function placeOf(message: Message, { system, toolchain, cwd, files = [], aliases }: DiagnosticContext): Place {
  if (!message.file || GENERATED_FILE.test(message.file))
    return message.symbol ? placeOfSymbol(message.symbol, files) : {};
  const resolved = system.path.resolve(cwd, message.file);
  const file = aliases?.get(message.file) ?? aliases?.get(resolved) ?? resolved;
  const source = files.find((each) => each.path === file);
  if (!source || !message.line) return { file, line: message.line, column: message.column };
  const line = lineText(source, message.line);
  const isDisplayColumn = message.column !== undefined && toolchain.compiler.kind === "gcc";
  const column = message.echo
    ? columnOfEcho(message.echo, line)
    : isDisplayColumn
      ? columnOfDisplay(message.column, line)
      : message.column;
  return { file, line: message.line, column };
}

/** A failed step always yields an error, even when its output has none that can be read. */
export function diagnose(output: string, failed: boolean, context: DiagnosticContext): BuildDiagnostic[] {
  const messages = parseMessages(output);
  if (failed && !messages.some(({ severity }) => severity === "error")) {
    const lastWords = excerpt(output.trim().split("\n").slice(-4).join("\n"));
    messages.push({
      severity: "error",
      tool: "nvcc",
      message: lastWords || l10n.t("The build failed without a message."),
    });
  }
  return messages.map((message) => {
    const place = placeOf(message, context);
    const source = context.files?.find((file) => file.path === place.file);
    const explanation = explainMessage(
      message,
      source && place.line ? lineText(source, place.line) : "",
      context.toolchain,
    );
    return {
      severity: message.severity,
      tool: message.tool,
      ...place,
      code: message.code,
      message: message.message,
      ...explanation,
    };
  });
}
