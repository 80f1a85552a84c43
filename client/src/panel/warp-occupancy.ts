// The Warp page's chart, for the kernel that its picture is of.
import type * as vscode from "vscode";
import type { DocumentKernel, Picture } from "../../../server/src/api";
import type { Resources } from "../kernels/resources";
import { volume } from "../../../toolchain/api";
import type { OccupancyState } from "./warp-state";

interface Subject {
  readonly document: vscode.TextDocument;
  /** Absent for a kernel that another file defines. */
  readonly kernel?: DocumentKernel;
  readonly picture?: Picture;
}

function blockSizeOf({ kernel, picture }: Subject): number | undefined {
  if (picture && (picture.kind === "launch" || picture.blockOrigin !== "assumed")) return volume(picture.block);
  return kernel && !kernel.isBlockAssumed ? volume(kernel.block) : undefined;
}

/** Unless the chart was asked for, a machine with no compiler is not told so under every picture. */
export function occupancyOf(resources: Resources, subject: Subject, isAsked: boolean): OccupancyState | undefined {
  const { document, kernel, picture } = subject;
  const sought = kernel ?? (picture && { name: picture.kernel });
  if (!sought) return undefined;
  const { figures, isStale, failure, absence } = resources.standingOf(document, sought);
  const state = { kernel: sought.name, isStale, problem: failure ?? absence };
  if (!figures) return isAsked || (absence && kernel) ? state : undefined;
  const { arch, instantiations, resources: compiled } = figures;
  const dynamicBytes = picture?.kind === "launch" ? picture.sharedBytes : kernel?.sharedBytes;
  const sharedBytes = compiled.sharedBytes + (dynamicBytes ?? 0);
  const blockSize = blockSizeOf(subject);
  return { ...state, resources: { arch, registers: compiled.registers, sharedBytes, blockSize, instantiations } };
}
