import type { ComponentChildren, JSX } from "preact";
import type { Action, ReportAction } from "../../src/panel/protocol";
import { act, send } from "../host";
import { Icon, type IconName } from "./Icon";

export interface ButtonLook {
  readonly icon?: IconName;
  readonly isPrimary?: boolean;
  readonly isDisabled?: boolean;
  readonly hint?: string;
  readonly children: ComponentChildren;
}

export function Button({
  onClick,
  icon,
  isPrimary,
  isDisabled,
  hint,
  children,
}: ButtonLook & { readonly onClick: () => void }): JSX.Element {
  return (
    <button class={isPrimary ? "button primary" : "button"} title={hint} disabled={isDisabled} onClick={onClick}>
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

export function ActionButton({ action, ...look }: ButtonLook & { readonly action: Action }): JSX.Element {
  return <Button {...look} onClick={() => act(action)} />;
}

export function ReportButton({
  action,
  children,
}: {
  readonly action: ReportAction;
  readonly children: ComponentChildren;
}): JSX.Element {
  return <Button onClick={() => send({ type: "forReport", action })}>{children}</Button>;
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
