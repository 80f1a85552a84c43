import * as l10n from "@vscode/l10n";
import type { AccessOperation, Assumption, Dim3, MemorySpace } from "../../server/src/api";

export function describeShape([x, y, z]: Dim3): string {
  return (z > 1 ? [x, y, z] : y > 1 ? [x, y] : [x]).join(" × ");
}

export function describeValues(values: readonly Assumption[]): string {
  return values.map(({ name, value }) => `${name} = ${value}`).join(", ");
}

export function describeAssumptions(assumptions: readonly Assumption[]): string[] {
  return assumptions.length > 0 ? [l10n.t("Assumed: {0}.", describeValues(assumptions))] : [];
}

export function describeSpace(space: MemorySpace): string {
  const names = {
    global: l10n.t("global"),
    shared: l10n.t("shared"),
    constant: l10n.t("constant"),
    local: l10n.t("local"),
  };
  return names[space];
}

/** A warp's cost, under the name that the drawings give it. */
export function describeCount(space: MemorySpace, count: number): string {
  return space === "shared" ? l10n.t("wavefronts: {0}", count) : l10n.t("transactions: {0}", count);
}

export function describeOperation(op: AccessOperation): string {
  return { load: l10n.t("load"), store: l10n.t("store"), atomic: l10n.t("atomic") }[op];
}
