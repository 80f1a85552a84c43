// Names, code and header comments come from files that we did not write, so all Markdown is made here.
import * as l10n from "@vscode/l10n";
import type { ReferenceEntry } from "./types";

/** Also keeps a bare address from becoming a link. */
export function escapeText(text: string): string {
  return text.replace(/\s+/g, " ").replace(/[\\`*_[\]<>&#|~!$@]|:(?=\/\/)|(?<=www)\.|^[-+=]/g, "\\$&");
}

/** Text in which only what stands in backticks is formatted. */
export function prose(text: string): string {
  return text
    .split(/(`[^`\r\n]+`)/)
    .map((part, index) => (index % 2 === 1 ? part : escapeText(part)))
    .join("");
}

export function codeBlock(lines: readonly string[]): string {
  const code = lines.join("\n");
  const longestRun = (code.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = "`".repeat(longestRun + 1);
  return `${fence}cuda-cpp\n${code}\n${fence}`;
}

/** What this file's Markdown says, for a client that renders none. */
export function plainText(markdown: string): string {
  const markup = /^(`{3,})cuda-cpp\n([^]*?)\n\1$|\\(.)|`([^`\r\n]+)`|\*\*/gm;
  return markdown.replace(markup, (_, _fence, block?: string, escaped?: string, code?: string) => {
    return block ?? escaped ?? code ?? "";
  });
}

export function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

const MOST_OVERLOADS_SHOWN = 4;

export function describeEntry(entry: ReferenceEntry, { withSignature }: { withSignature: boolean }): string {
  return paragraphs(
    withSignature && codeBlock(entry.signatures.slice(0, MOST_OVERLOADS_SHOWN)),
    prose(entry.summary),
    entry.pitfall && `**${l10n.t("Pitfall:")}** ${prose(entry.pitfall)}`,
    entry.header && escapeText(l10n.t("From the toolkit's {0}.", entry.header)),
  );
}
