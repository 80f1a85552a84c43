import * as l10n from "@vscode/l10n";
import type { Facts } from "./facts";
import { gpuFigures } from "./hardware-checks";
import type { ChainLink, Check, CheckId, CheckStatus } from "./report";
import { compilerName } from "./software-checks";

/** The picture GPU → driver → toolkit → host compiler. */
export function chainOf({ query, gpus, ceiling, toolkit, compilers }: Facts, checks: readonly Check[]): ChainLink[] {
  const check = (id: CheckId): Check => checks.find((each) => each.id === id)!;
  const link = (id: ChainLink["id"], value: string | undefined, note?: string, fit?: CheckStatus): ChainLink => ({
    id,
    title: check(id).title,
    status: check(id).status,
    value: value ?? l10n.t("not found"),
    note: note || undefined,
    fit,
  });
  const gpu = gpus[0] ?? (query.kind === "ok" ? query.gpus[0] : undefined);
  const compiler = compilers.kind === "found" ? compilers.compiler : undefined;
  const unreached =
    query.kind === "unavailable" && query.problem !== "absent" ? l10n.t("cannot be reached") : undefined;
  return [
    link("gpu", gpu?.name ?? unreached, gpu && gpuFigures(gpu)),
    link(
      "driver",
      query.kind === "ok" ? (query.driverVersion ?? "?") : unreached,
      ceiling && l10n.t("runs CUDA up to {0}", ceiling),
      query.kind === "ok" ? "ok" : "skip",
    ),
    link(
      "toolkit",
      toolkit && `CUDA ${toolkit.version}`,
      toolkit && l10n.t("what nvcc builds with"),
      check("compatibility").status,
    ),
    link(
      "host-compiler",
      compiler && compilerName(compiler),
      undefined,
      compiler && toolkit ? check("host-compiler").status : "skip",
    ),
  ];
}
