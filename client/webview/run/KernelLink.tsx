import * as l10n from "@vscode/l10n";
import type { JSX } from "preact";
import { send } from "../host";

export function KernelLink({ name }: { readonly name: string }): JSX.Element {
  return (
    <button
      class="link kernel-name"
      title={l10n.t("Go to {0}", name)}
      onClick={() => send({ type: "openKernel", name })}
    >
      {name}
    </button>
  );
}
