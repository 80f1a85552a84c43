import * as l10n from "@vscode/l10n";
import type { JSX } from "preact";
import { kernelLabel } from "../../../toolchain/api";
import { send } from "../host";

interface Props {
  readonly name: string;
  /** Where it must differ from those of other kernels. */
  readonly label?: string;
}

export function KernelLink({ name, label = kernelLabel(name) }: Props): JSX.Element {
  return (
    <button
      class="link kernel-name"
      title={l10n.t("Go to {0}", name)}
      onClick={() => send({ type: "openKernel", name })}
    >
      {label}
    </button>
  );
}
