import * as l10n from "@vscode/l10n";
import type { Dim3, InspectionOptions } from "../../server/src/api";
import type { ExplainFlags } from "./flags";

const MAX_BLOCK_THREADS = 1024;

/** Undefined where the user changed nothing. */
export function inspectionOptionsOf({ block, warp, arg }: ExplainFlags): InspectionOptions | undefined {
  if (block === undefined && warp === undefined && arg === undefined) return undefined;
  return {
    block: block === undefined ? undefined : parseBlock(block),
    warp,
    arguments: arg && Object.fromEntries(arg.map(parseArgument)),
  };
}

function parseBlock(text: string): Dim3 {
  const [x = 0, y = 1, z = 1] = /^\d+([x×,]\d+){0,2}$/i.test(text) ? text.split(/\D/).map(Number) : [];
  if (x * y * z >= 1 && x * y * z <= MAX_BLOCK_THREADS) return [x, y, z];
  throw new Error(l10n.t("--block needs a shape of 1 to 1024 threads, such as 256 or 16x16, not '{0}'.", text));
}

function parseArgument(text: string): [string, number] {
  const [, name, value] = /^([^=]+)=(-?\d+|0x[\da-f]+)$/i.exec(text) ?? [];
  if (name && Number.isSafeInteger(Number(value))) return [name, Number(value)];
  throw new Error(l10n.t("--arg needs a name and a whole number, such as n=1000, not '{0}'.", text));
}
