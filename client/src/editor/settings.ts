// Reads the `warpwise` settings. A settings file can hold anything, so a value of the wrong type is refused by name.
import * as l10n from "@vscode/l10n";
import { existsSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import * as vscode from "vscode";
import { SANITIZER_TOOLS, type BuildOptions, type RunOptions, type ToolchainChoice } from "../../../toolchain/api";
import { commandStep, Refusal } from "./messages";

type Scope = vscode.Uri | undefined;

function read<Value>(name: string, scope: Scope, isValid: (value: unknown) => value is Value): Value {
  const value = vscode.workspace.getConfiguration("warpwise", scope).get(name);
  if (isValid(value)) return value;
  const setting = `warpwise.${name}`;
  throw new Refusal(l10n.t("The setting {0} cannot be {1}.", setting, JSON.stringify(value)), [
    commandStep(l10n.t("Open Setting"), "workbench.action.openSettings", setting),
  ]);
}

const isText = (value: unknown): value is string => typeof value === "string";
const isTexts = (value: unknown): value is string[] => Array.isArray(value) && value.every(isText);
const isAmount = (value: unknown): value is number => typeof value === "number" && value >= 0;
const isTextOrAmount = (value: unknown): value is string | number => isText(value) || isAmount(value);
const isTextMap = (value: unknown): value is Record<string, string> =>
  typeof value === "object" && value !== null && !Array.isArray(value) && Object.values(value).every(isText);
const isOneOf =
  <Choice>(choices: readonly Choice[]) =>
  (value: unknown): value is Choice =>
    choices.includes(value as Choice);

/** What relative paths start from: the file's workspace folder, or its own folder where it is in none. */
export function baseFolder(file: Scope): string {
  if (file?.scheme !== "file") return vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? os.homedir();
  return vscode.workspace.getWorkspaceFolder(file)?.uri.fsPath ?? path.dirname(file.fsPath);
}

function expand(text: string, file: Scope): string {
  return text.replace(/\$\{(workspaceFolder|fileDirname|userHome|env:(\w+))\}/g, (_, name, variable?: string) => {
    if (variable) return process.env[variable] ?? "";
    if (name === "userHome") return os.homedir();
    return name === "fileDirname" && file ? path.dirname(file.fsPath) : baseFolder(file);
  });
}

function text(name: string, file: Scope): string | undefined {
  return expand(String(read(name, file, isTextOrAmount)), file) || undefined;
}

function texts(name: string, file: Scope): string[] {
  return read(name, file, isTexts).map((each) => expand(each, file));
}

function folder(name: string, file: Scope): string | undefined {
  const given = text(name, file);
  return given && path.resolve(baseFolder(file), given);
}

export function isOn(name: string, scope?: vscode.Uri): boolean {
  return vscode.workspace.getConfiguration("warpwise", scope).get(name) !== false;
}

export function toolchainChoice(file?: vscode.Uri): ToolchainChoice {
  return { toolkit: text("toolkit", file), hostCompiler: text("hostCompiler", file), gpu: text("gpu", file) };
}

/** A name is looked for on PATH, unless the folder has an environment of that name. */
export function pythonSetting(file?: vscode.Uri): string | undefined {
  const given = text("python", file);
  const place = given && path.resolve(baseFolder(file), given);
  return place && existsSync(place) ? place : given;
}

export function buildSettings(file: vscode.Uri): BuildOptions {
  const preset = text("build.cmakePreset", file);
  return {
    ...toolchainChoice(file),
    arch: text("build.arch", file),
    profile: read("build.profile", file, isOneOf(["release", "debug"] as const)),
    preset: preset === "none" ? false : preset,
    flags: texts("build.flags", file),
    includeFolders: texts("includePaths", file).map((each) => path.resolve(baseFolder(file), each)),
    defines: texts("defines", file),
    cwd: baseFolder(file),
  };
}

export function runSettings(file: vscode.Uri): RunOptions {
  const env = Object.entries(read("run.env", file, isTextMap));
  return {
    args: texts("run.args", file),
    env: Object.fromEntries(env.map(([name, value]) => [name, expand(value, file)])),
    cwd: folder("run.cwd", file),
    gpu: text("gpu", file),
    timeLimitSeconds: read("run.timeLimit", file, isAmount) || undefined,
    memoryLimitBytes: Math.round(read("run.cpuMemoryLimit", file, isAmount) * 2 ** 20) || undefined,
    launcher: text("run.launcher", file),
    traceFolder: folder("run.traceFolder", file),
    isTraced: isOn("run.trace", file),
    repeats: read("benchmark.repeats", file, isAmount),
    sanitizerTools: texts("checkRun.tools", file).filter(isOneOf(SANITIZER_TOOLS)),
  };
}

/** Holds for the workspace, or for the user where no folder is open. An empty value undoes the choice. */
export async function saveChoice(name: "toolkit" | "gpu", value: string): Promise<void> {
  const settings = vscode.workspace.getConfiguration("warpwise");
  if (!vscode.workspace.workspaceFolders) return settings.update(name, value || undefined, true);
  const mustOverride = Boolean(settings.inspect(name)?.globalValue);
  return settings.update(name, value || (mustOverride ? "" : undefined), vscode.ConfigurationTarget.Workspace);
}

export async function openSettings(query: string): Promise<void> {
  const command = vscode.workspace.workspaceFolders ? "openWorkspaceSettings" : "openSettings";
  await vscode.commands.executeCommand(`workbench.action.${command}`, { query });
}

export function onSettingChanged(names: readonly string[], listener: () => void): vscode.Disposable {
  return vscode.workspace.onDidChangeConfiguration((event) => {
    if (names.some((name) => event.affectsConfiguration(`warpwise.${name}`))) listener();
  });
}
