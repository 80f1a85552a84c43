// Headers, and source files with no main: which program are they part of?
import * as l10n from "@vscode/l10n";
import path from "node:path";
import * as vscode from "vscode";
import { isSameFile } from "../editor/documents";
import { Refusal } from "../editor/messages";
import { baseFolder, buildSettings } from "../editor/settings";
import { systemIfTrusted } from "../editor/trust";
import { cudaProgramsHolding, findProject, HEADER_FILE, type System } from "../../../toolchain/api";
import type { Program } from "./program";

function mainFilesOf(system: System, file: vscode.Uri): Promise<string[]> {
  return cudaProgramsHolding(system, file.fsPath, buildSettings(file).includeFolders ?? []);
}

/** For a C or C++ file. It starts no process. */
export async function isPartOfCudaProgram(file: vscode.Uri): Promise<boolean> {
  const system = systemIfTrusted();
  if (!system) return false;
  try {
    const project = await findProject(system, file.fsPath, baseFolder(file));
    if (project?.kind === "make") return true;
    const lists = project && (await system.files.readText(path.join(project.folder, "CMakeLists.txt")));
    return /cuda|\.cu\b/i.test(lists ?? "") || (await mainFilesOf(system, file)).length > 0;
  } catch {
    // A wrong setting is reported by the next command that needs it.
    return false;
  }
}

/** The program that holds `part`, where no project says. */
export async function programHolding(system: System, part: Program, last: Program | undefined): Promise<Program> {
  const mains = await mainFilesOf(system, part.file);
  if (last && !last.target && mains.some((main) => isSameFile(last.file, main))) return last;
  if (mains.length === 0) {
    // Its main may come from a header or a macro; if not, the linker will say so.
    if (!HEADER_FILE.test(part.file.path)) return part;
    if (last) return last;
    throw new Refusal(l10n.t("A header is not a program. Open the .cu file that has main, and run that."));
  }
  const items = mains.map((main) => ({ label: vscode.workspace.asRelativePath(main), file: vscode.Uri.file(main) }));
  const placeHolder = l10n.t("Several programs use {0}. Which one do you mean?", path.basename(part.file.fsPath));
  const picked = items.length === 1 ? items[0] : await vscode.window.showQuickPick(items, { placeHolder });
  if (!picked) throw new vscode.CancellationError();
  return { kind: "source", file: picked.file };
}
