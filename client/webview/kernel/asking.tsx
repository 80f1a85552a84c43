import * as l10n from "@vscode/l10n";
import type { JSX } from "preact";
import type { KernelRequest } from "../../src/harness/state";
import { send } from "../host";
import { Button, type ButtonLook } from "../ui/Button";

export function ask(request: KernelRequest): void {
  send({ type: "kernel", request });
}

export function AskButton({ request, ...look }: ButtonLook & { readonly request: KernelRequest }): JSX.Element {
  return <Button {...look} onClick={() => ask(request)} />;
}

/** The button that starts a job, which gives way to Stop while one runs. */
export function StartOrStop({
  isBusy,
  children,
}: {
  readonly isBusy: boolean;
  readonly children: JSX.Element;
}): JSX.Element {
  if (!isBusy) return children;
  return (
    <AskButton request={{ kind: "stop" }} icon="stop" isPrimary>
      {l10n.t("Stop")}
    </AskButton>
  );
}
