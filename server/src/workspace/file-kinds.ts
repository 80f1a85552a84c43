// Which files hold CUDA, where their names do not say so.
import * as l10n from "@vscode/l10n";
import path from "node:path";
import { isPythonFile, pythonHoldsCuda } from "../source/embedding";
import { skim } from "./disk";
import { isCppFile, isCudaFile } from "./paths";
import type { Projects } from "./projects";
import { COMMENT_OR_LITERAL } from "./suppression";

const CUDA_CODE = /\b__global__\b|<<<[^<]|\bcuda[A-Z]\w*\s*\(/;
const INCLUDE = /^[ \t]*#[ \t]*include\b/m;
/** What `nvcc --keep` leaves behind. */
const INTERMEDIATE = /\.(cudafe\d\.(stub\.)?c(pp)?|fatbin\.c|reg\.c)$/;
/** These may quote CUDA, or look like it, without being C++. */
const OTHER_LANGUAGE =
  /\.(py[xi]?|ipynb|md|rst|tex|html?|xml|json|ya?ml|toml|cmake|mk|sh|bat|ps1|[cm]?js|ts|rs|go|jl|java|cs|m|lua|cuf|f(90)?|ptx|cl|metal|diff|patch|log)$/i;

/** Whether a search must look at the file, by its name and the configuration. */
export function isCandidate(projects: Projects, file: string): boolean {
  return isCudaFile(file) || isCppFile(file) || (!OTHER_LANGUAGE.test(file) && projects.isDeclaredCuda(file));
}

/** Whether a folder's check takes a candidate. One that cannot be read is taken, so that the check says why. */
export function isCudaSource(projects: Projects, file: string): boolean {
  if (isPythonFile(file)) return embedsCuda(file);
  if (isCudaFile(file) || projects.isDeclaredCuda(file)) return true;
  if (!isCppFile(file) || INTERMEDIATE.test(file)) return false;
  const text = skim(file);
  return text === undefined || holdsCode(text, CUDA_CODE);
}

/** Whether it is Python with CUDA in it. One that cannot be read is passed by, as most Python has none. */
function embedsCuda(file: string): boolean {
  return isPythonFile(file) && pythonHoldsCuda(skim(file) ?? "");
}

/** Why a file that the user named cannot be read as CUDA C++, if it cannot. */
export function complaintAboutKind(projects: Projects, file: string): string | undefined {
  if (isCandidate(projects, file) || isPythonFile(file)) return undefined;
  const text = skim(file);
  // Reading it will give the cause.
  if (!text) return undefined;
  if (!OTHER_LANGUAGE.test(file) && (INCLUDE.test(text) || holdsCode(text, CUDA_CODE))) return undefined;
  return OTHER_LANGUAGE.test(file)
    ? l10n.t("Not checked: Warpwise reads CUDA, C and C++, and not {0} files.", path.extname(file))
    : l10n.t("Not checked: this does not look like CUDA, C or C++. If it is, add it with --include.");
}

function holdsCode(text: string, code: RegExp): boolean {
  return code.test(text) && code.test(text.replace(COMMENT_OR_LITERAL, " "));
}
