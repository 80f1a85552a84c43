// A report from a machine with a GPU names that machine's paths. The same files may lie in the workspace.
import { existsSync } from "node:fs";
import * as vscode from "vscode";
import { fingerprint, type Report } from "../../../toolchain/api";
import { savedText } from "./edits";

type Sources = Report["program"]["sources"];

const MOST_SOURCES = 50;
const MOST_NAMESAKES = 50;

async function twinOf(source: Sources[number]): Promise<string | undefined> {
  const name = source.file.replace(/^.*[\\/]/, "").replace(/[^\w.-]/g, "?");
  const namesakes = await vscode.workspace.findFiles(`**/${name}`, undefined, MOST_NAMESAKES);
  const twins: string[] = [];
  for (const { fsPath } of namesakes)
    if (fingerprint((await savedText(fsPath)) ?? "") === source.fingerprint) twins.push(fsPath);
  return twins.length === 1 ? twins[0] : undefined;
}

/** Puts the workspace's one file of the same name and text in place of each source that is not here. */
export async function relocated<Shown>(report: Shown, sources: Sources): Promise<Shown> {
  const absent = sources.filter(({ file }) => !existsSync(file)).slice(0, MOST_SOURCES);
  const twins = new Map<unknown, string | undefined>(
    await Promise.all(absent.map(async (source) => [source.file, await twinOf(source)] as const)),
  );
  if (![...twins.values()].some(Boolean)) return report;
  return JSON.parse(JSON.stringify(report), (_key, value: unknown) => twins.get(value) ?? value) as Shown;
}
