// Reads the messages of nvcc, ptxas, gcc, clang, MSVC, the linkers, CMake and make.
// MSVC's are localised, so they are known by their codes and never by their words.
import { stripVTControlCharacters } from "node:util";
import type { BuildDiagnostic } from "./types";

export interface Message extends BuildDiagnostic {
  /** The preprocessed line that nvcc's front end echoes, cut at its caret. */
  readonly echo?: { readonly before: string; readonly after: string };
  /** What the message is about, which finds it a place when it names none. */
  readonly symbol?: string;
}

type Groups = Partial<Record<"file" | "line" | "column" | "severity" | "code" | "message", string>>;
type Format = readonly [tool: BuildDiagnostic["tool"], pattern: RegExp];

const LONGEST_LINE = 4000;
const MOST_MESSAGES = 1000;

const FORMATS: readonly Format[] = [
  ["ptxas", /^ptxas(?:\.exe)?(?: .+?, line \d+;)? (?<severity>error|fatal|warning) *: (?<message>.+)/],
  ["linker", /^nvlink(?:\.exe)? (?<severity>error|fatal|warning) *: (?<message>.+)/],
  ["nvcc", /^(?:nvcc|fatbinary)(?:\.exe)? (?<severity>error|fatal|warning) *: (?<message>.+)/],
  [
    "compiler",
    /^(?<file>.+?)\((?<line>\d+)(?:,(?<column>\d+))?\) ?: [^:：]{1,30} (?<code>C\d{4}) ?[:：] ?(?<message>.+)/,
  ],
  ["compiler", /^(?:cl|c1xx|c1) ?: [^:：]{1,40} (?<code>[CD]\d{4}) ?[:：] ?(?<message>.+)/],
  ["linker", /^.+? : [^:：]{1,30} (?<code>LNK\d{4}) ?[:：] ?(?<message>.+)/],
  [
    "nvcc",
    /^(?<file>.+?)\((?<line>\d+)\) ?: (?:catastrophic |internal )?(?<severity>error|[Ee]rror|[Ww]arning|note|remark)(?: #(?<code>\d+(?:-D)?))?: (?<message>.+)/,
  ],
  [
    "compiler",
    /^(?<file>.+?):(?<line>\d+):(?:(?<column>\d+):)? ?(?<severity>fatal error|error|warning|note|致命错误|错误|警告|附注)[:：] ?(?<message>.+)/,
  ],
  [
    "linker",
    /^(?:\S*ld(?:\.\w+)?: )?(?<file>.+?):(?<line>\d+)(?::\(\S+\))?(?: \(discriminator \d+\))?: (?<message>(?:undefined reference to|multiple definition of) .+)/,
  ],
  ["linker", /^.*?: (?<message>(?:undefined reference to|multiple definition of) .+)/],
  [
    "linker",
    /^(?:\S*[/-])?(?:ld(?:\.\w+)?|collect2): (?:(?<severity>fatal error|error|warning): )?(?<message>.*[^:])$/,
  ],
  [
    "compiler",
    /^(?:<command[- ]line>|cc1(?:plus)?|\S*(?:gcc|g\+\+|c\+\+|clang(?:\+\+)?)(?:-\d+)?): (?<severity>fatal error|error|warning): (?<message>.+)/,
  ],
  [
    "cmake",
    /^CMake (?<severity>Error|Warning)(?: \(dev\))?(?: at (?<file>.+?):(?<line>\d+)(?: \(\w+\))?| in .+?)?:(?<message>.*)/,
  ],
  ["make", /^(?<file>.+?):(?<line>\d+): \*\*\* (?<message>.+)/],
  ["make", /^(?:g?make(?:\[\d+\])?: \*\*\*|ninja: error:) (?<message>.+)/],
];

/** These only say that something above went wrong. */
const AFTERMATH =
  /^(?:Ptx assembly aborted due to errors|ld returned \d+ exit status|linker command failed|\[.*\] Error \d+|Waiting for unfinished jobs|merge_elf failed)/;

/** One for each overload that did not match, in the toolkit's headers: they bury the error. */
const REJECTED_CANDIDATE = /\): note #33(?:2[2-9]|3\d)-D: /;

function severityOf({ severity, code = "" }: Groups): Message["severity"] {
  if (severity === undefined) return /^(?:C[45]|D9|LNK4)/.test(code) ? "warning" : "error";
  return /warning|警告/i.test(severity) ? "warning" : /note|remark|附注/.test(severity) ? "note" : "error";
}

function positive(digits: string | undefined): number | undefined {
  const number = Number(digits);
  return Number.isSafeInteger(number) && number > 0 ? number : undefined;
}

function symbolIn(message: string): string | undefined {
  const quoted = /(?:reference to|definition of|function|variable|symbol:?) [`'‘]?((?:\w+::)*\w+)/i.exec(message)?.[1];
  return quoted?.split("::").at(-1);
}

/** MSVC's linker names the symbol in any language, either decorated or as the first word in ASCII. */
function msvcSymbolIn(message: string): string | undefined {
  return /\(\?(\w+)@/.exec(message)?.[1] ?? /(?:symbol|符号) ?(?:__imp_)?(\w+)/.exec(message)?.[1];
}

/** The front end prints the line, then a caret under it; its message may go on for a few lines first. */
function echoAfter(lines: readonly string[], at: number): Message["echo"] {
  for (let index = at + 2; index < at + 12 && /^\s/.test(lines[index] ?? ""); index++) {
    const caret = /^\s*\^$/.test(lines[index]!) ? lines[index]!.length - 1 : -1;
    if (caret >= 0) return { before: lines[index - 1]!.slice(0, caret), after: lines[index - 1]!.slice(caret) };
  }
  return undefined;
}

/** The front end goes on in deeply indented lines, such as "argument types are:", until it echoes the code. */
function continuationAfter(lines: readonly string[], at: number): string {
  const below = lines.slice(at + 1, at + 6);
  const end = below.findIndex((line, index) => !/^ {10,}\S/.test(line) || /^\s*\^$/.test(below[index + 1] ?? ""));
  return below
    .slice(0, Math.max(0, end))
    .map((line) => `; ${line.trim()}`)
    .join("");
}

/** An error inside a template is followed by the uses that led to it. The last is the one that the user wrote. */
function instantiationAfter(lines: readonly string[], at: number, file: string): Message | undefined {
  let use: Message | undefined;
  for (let index = at + 1; index < at + 200 && /^\s/.test(lines[index] ?? ""); index++) {
    const [, message, line, other] =
      /^\s+(?:detected during )?(instantiation of .+) at line (\d+)(?: of (.+))?$/.exec(lines[index]!) ?? [];
    if (message)
      use = {
        severity: "note",
        tool: "nvcc",
        file: other?.replace(/^"|"$/g, "") ?? file,
        line: positive(line),
        message,
      };
  }
  return use;
}

/** CMake puts its message in the indented lines below. */
function paragraphAfter(lines: readonly string[], at: number): string {
  const below = lines.slice(at + 1, at + 12);
  const end = below.findIndex((line) => /^\S/.test(line));
  return (end < 0 ? below : below.slice(0, end)).join(" ").replace(/\s+/g, " ").trim();
}

export function parseMessages(output: string): Message[] {
  const lines = stripVTControlCharacters(output)
    .split(/\r?\n/)
    .map((line) => line.slice(0, LONGEST_LINE).trimEnd());
  const messages = new Map<string, Message>();
  for (const [index, line] of lines.entries()) {
    if (messages.size >= MOST_MESSAGES) break;
    // Indented lines echo the user's code, which may itself look like a message.
    const format = /^\S/.test(line) && FORMATS.find(([, pattern]) => pattern.test(line));
    if (!format) continue;
    const [tool, pattern] = format;
    const groups: Groups = pattern.exec(line)!.groups!;
    const frontEndFile = tool === "nvcc" ? groups.file : undefined;
    const more =
      tool === "cmake" ? ` ${paragraphAfter(lines, index)}` : frontEndFile ? continuationAfter(lines, index) : "";
    const message = `${groups.message}${more}`.trim();
    if (!message || AFTERMATH.test(message) || REJECTED_CANDIDATE.test(line)) continue;
    const parsed = { severity: severityOf(groups), tool, file: groups.file, line: positive(groups.line), message };
    // The host and the device pass each report the same thing.
    const key = JSON.stringify(parsed);
    if (messages.has(key)) continue;
    messages.set(key, {
      ...parsed,
      column: positive(groups.column),
      code: groups.code,
      echo: frontEndFile ? echoAfter(lines, index) : undefined,
      symbol: groups.code?.startsWith("LNK")
        ? msvcSymbolIn(message)
        : tool === "linker" || tool === "ptxas"
          ? symbolIn(message)
          : undefined,
    });
    const use = frontEndFile && instantiationAfter(lines, index, frontEndFile);
    if (use) messages.set(JSON.stringify(use), use);
  }
  return [...messages.values()];
}
