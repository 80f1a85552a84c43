// Tells whether a command runs Python, and which script: `python3 -u train.py`, `torchrun … train.py`, `pytest`.
import { isFile } from "../system/search";
import { digest } from "../system/stored";
import type { System } from "../system/system";
import { INTERPRETER, SCRIPT_FILE } from "./interpreter";

export interface ScriptCommand {
  /** What the history is kept under. It need not be a file, as with `python -c`. */
  readonly path: string;
  /** Those that follow the script. */
  readonly args: readonly string[];
}

const LARGEST_WRAPPER = 1 << 20;

/** The Python that a program's first line names, if it is written in Python. */
export async function interpreterOfProgram(system: System, program: string): Promise<string | undefined> {
  if (INTERPRETER.test(program)) return program;
  const size = (await system.files.stat(program))?.size ?? Infinity;
  const text = size <= LARGEST_WRAPPER ? await system.files.readText(program) : undefined;
  return /^#! *(?:\S*\/env +)?(\S*python[\d.]*)\s/.exec(text ?? "")?.[1];
}

async function moduleFile(system: System, module: string, cwd: string): Promise<string | undefined> {
  const stem = system.path.join(cwd, ...module.split("."));
  for (const file of [`${stem}.py`, system.path.join(stem, "__main__.py")]) if (await isFile(system, file)) return file;
  return undefined;
}

/** A tool's own script is the first among its arguments. With none, the tool in this folder is the program. */
function givenToTool({ path }: System, tool: string, args: readonly string[], cwd: string): ScriptCommand {
  const at = args.findIndex((each) => !each.startsWith("-") && SCRIPT_FILE.test(each.split("::")[0]!));
  if (at < 0) return { path: path.resolve(cwd, tool), args };
  const [file = "", ...test] = args[at]!.split("::");
  return { path: path.resolve(cwd, file), args: [...test, ...args.slice(at + 1)] };
}

async function givenToInterpreter(system: System, args: readonly string[], cwd: string): Promise<ScriptCommand> {
  for (let at = 0; at < args.length; at++) {
    const [, letter, attached] = /^-[^-cmWX]*([cmWX])(.*)$/s.exec(args[at]!) ?? [];
    if (!letter && args[at]!.startsWith("-") && args[at] !== "-") continue;
    const value = letter ? attached || (args[++at] ?? "") : args[at]!;
    const rest = args.slice(at + 1);
    if (!letter) return { path: system.path.resolve(cwd, value), args: rest };
    if (letter === "c") return { path: system.path.join(cwd, `python -c ${digest(value).slice(0, 8)}`), args: rest };
    if (letter !== "m") continue;
    const file = await moduleFile(system, value, cwd);
    return file ? { path: file, args: rest } : givenToTool(system, value, rest, cwd);
  }
  return { path: system.path.join(cwd, "python"), args: [] };
}

/** `isFromPath` says that the program was named without a folder, as installed tools are. */
export async function scriptCommandOf(
  system: System,
  program: string,
  args: readonly string[],
  cwd: string,
  isFromPath: boolean,
): Promise<ScriptCommand | undefined> {
  if (INTERPRETER.test(program)) return givenToInterpreter(system, args, cwd);
  const isPython = (await interpreterOfProgram(system, program)) !== undefined;
  const namesScript = args.some((each) => SCRIPT_FILE.test(each));
  if (isFromPath && (isPython || namesScript)) return givenToTool(system, system.path.basename(program), args, cwd);
  return isPython ? givenToTool(system, program, args, cwd) : undefined;
}
