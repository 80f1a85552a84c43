import type { ComponentChildren, JSX } from "preact";
import type { Action, ReportAction } from "../../src/panel/protocol";
import { act, send } from "../host";
import { Icon, type IconName } from "./Icon";

interface ActionButtonProps {
  readonly action: Action;
  readonly icon?: IconName;
  readonly isPrimary?: boolean;
  readonly isDisabled?: boolean;
  readonly hint?: string;
  readonly children: ComponentChildren;
}

export function ActionButton({ action, icon, isPrimary, isDisabled, hint, children }: ActionButtonProps): JSX.Element {
  return (
    <button
      class={isPrimary ? "button primary" : "button"}
      title={hint}
      disabled={isDisabled}
      onClick={() => act(action)}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

export function ReportButton({
  action,
  children,
}: {
  readonly action: ReportAction;
  readonly children: ComponentChildren;
}): JSX.Element {
  return (
    <button class="button" onClick={() => send({ type: "forReport", action })}>
      {children}
    </button>
  );
}

interface IconButtonProps {
  readonly icon: IconName;
  readonly label: string;
  readonly isPressed?: boolean;
  readonly onClick: () => void;
}

export function IconButton({ icon, label, isPressed, onClick }: IconButtonProps): JSX.Element {
  return (
    <button class="icon-button" title={label} aria-label={label} aria-pressed={isPressed} onClick={onClick}>
      <Icon name={icon} />
    </button>
  );
}
