// The doctor's report for a forum post.
import * as l10n from "@vscode/l10n";
import type { System } from "../system/system";
import type { DoctorReport } from "./report";
import { chainAsText, MARKS, variableAsText } from "./text";

/** Accounts that name nobody, and whose names are also words of the report. */
const COMMON_ACCOUNTS = /^(?:root|user|admin|administrator|ubuntu|debian|nvidia|cuda|gpu|.{0,2})$/i;

function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
}

export function withoutUserName({ home, userName }: Pick<System, "home" | "userName">, text: string): string {
  const boundary = "(?![\\p{L}\\p{N}])";
  const withoutHome = home.length > 3 ? text.replace(new RegExp(literal(home) + boundary, "giu"), "~") : text;
  // WSL's paths also name the Windows account, which may be called otherwise.
  const withoutAccounts = withoutHome.replace(
    /([\\/](?:home|Users)[\\/])(?:[^\\/\n]+?(?=[\\/])|[^\\/\s]+)/gi,
    "$1USER",
  );
  if (COMMON_ACCOUNTS.test(userName) && !/\P{ASCII}/u.test(userName)) return withoutAccounts;
  return withoutAccounts.replace(new RegExp(`(?<![A-Za-z])${literal(userName)}(?![A-Za-z])`, "giu"), "USER");
}

export function reportAsMarkdown(system: Pick<System, "home" | "userName">, report: DoctorReport): string {
  const cell = (text: string): string =>
    withoutUserName(system, text)
      .replace(/[\\`*[\]<>|&~]/g, "\\$&")
      .replace(/\s+/g, " ");
  const table = (head: readonly string[], rows: readonly (readonly string[])[]): string =>
    [head, head.map(() => "---"), ...rows].map((row) => `| ${row.map(cell).join(" | ")} |`).join("\n");
  const block = (text: string): string =>
    `\`\`\`text\n${withoutUserName(system, text).replaceAll("```", "'''")}\n\`\`\``;
  const wrong = report.checks.filter(({ fix }) => fix);
  const { kind, name, container } = report.system;
  return `${[
    `### ${l10n.t("CUDA set-up, as Warpwise sees it")}`,
    cell([name, kind === "wsl" && "WSL", container && l10n.t("in a container")].filter(Boolean).join(", ")),
    block(chainAsText(report)),
    table(
      ["", l10n.t("Check"), l10n.t("Result")],
      report.checks.map(({ status, title, summary }) => [MARKS[status], title, summary]),
    ),
    ...wrong.flatMap(({ title, fix = "", command, detail }) => [
      `**${cell(title)}**: ${cell(fix)}`,
      ...[command, detail].flatMap((text) => (text ? block(text) : [])),
    ]),
    table(
      [l10n.t("Toolkit or variable"), l10n.t("Where it points")],
      [
        ...report.toolkits.map(({ version, root, selected }) => [`CUDA ${version}${selected ? " ✓" : ""}`, root]),
        ...report.variables.map((entry) => [entry.name, variableAsText(entry)]),
      ],
    ),
  ].join("\n\n")}\n`;
}
