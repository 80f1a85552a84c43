import * as l10n from "@vscode/l10n";
import type { ComponentChildren, JSX } from "preact";
import type { KernelRequest } from "../../src/harness/state";
import { send } from "../host";
import { Icon, type IconName } from "../ui/Icon";

export function ask(request: KernelRequest): void {
  send({ type: "kernel", request });
}

interface AskButtonProps {
  readonly request: KernelRequest;
  readonly icon?: IconName;
  readonly isPrimary?: boolean;
  readonly isDisabled?: boolean;
  readonly hint?: string;
  readonly children: ComponentChildren;
}

export function AskButton({ request, icon, isPrimary, isDisabled, hint, children }: AskButtonProps): JSX.Element {
  return (
    <button
      class={isPrimary ? "button primary" : "button"}
      title={hint}
      disabled={isDisabled}
      onClick={() => ask(request)}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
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
