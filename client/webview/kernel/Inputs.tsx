// The numbers that a call is given, which the user may change, and what was assumed for it.
import * as l10n from "@vscode/l10n";
import type { ComponentChildren, JSX } from "preact";
import type { KernelState, KernelWishes, PlannedCall } from "../../src/harness/state";
import { formatCount, formatDim3 } from "../../../toolchain/api";
import { Section } from "../ui/Section";

export interface TabProps {
  readonly state: KernelState;
  readonly wishes: KernelWishes;
  readonly setWishes: (wishes: KernelWishes) => void;
}

interface TextFieldProps {
  readonly label: string;
  readonly value: string | undefined;
  /** What holds while the field is empty. */
  readonly placeholder?: string;
  readonly onInput: (text: string) => void;
  readonly onEnter?: () => void;
}

export function TextField({ label, value = "", placeholder, onInput, onEnter }: TextFieldProps): JSX.Element {
  return (
    <input
      type="text"
      aria-label={label}
      value={value}
      placeholder={placeholder}
      spellcheck={false}
      onInput={(event) => onInput(event.currentTarget.value)}
      onKeyDown={(event) => event.key === "Enter" && onEnter?.()}
    />
  );
}

interface TickProps {
  readonly label: string;
  readonly isOn: boolean;
  readonly onChange: (isOn: boolean) => void;
  readonly children: ComponentChildren;
}

export function Tick({ label, isOn, onChange, children }: TickProps): JSX.Element {
  return (
    <label class="tick">
      <input
        type="checkbox"
        aria-label={label}
        checked={isOn}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      {children}
    </label>
  );
}

interface InputsProps extends Omit<TabProps, "state"> {
  readonly call: PlannedCall;
  readonly onEnter: () => void;
  /** More rows of a label and a field. */
  readonly children?: ComponentChildren;
}

export function Inputs({ call, wishes, setWishes, onEnter, children }: InputsProps): JSX.Element {
  const { values, buffers, notes, caveat, launch } = call;
  const { ignored = [] } = wishes;
  const outputs = buffers.filter(({ isWritten }) => isWritten);
  const setValue = (name: string, text: string): void => {
    const typed = Object.entries({ ...wishes.values, [name]: text.trim() });
    setWishes({ ...wishes, values: Object.fromEntries(typed.filter(([, each]) => each !== "")) });
  };
  const origins = { program: l10n.t("from the program"), assumed: l10n.t("assumed"), user: l10n.t("your value") };
  return (
    <>
      <Section id="kernel-inputs" title={l10n.t("Inputs")}>
        <div class="controls">
          {values.map(({ name, text, origin, isDerived }) => [
            <code key={`name ${name}`} title={name}>
              {name}
            </code>,
            <span key={`value ${name}`} class="fields">
              <TextField
                label={name}
                value={wishes.values[name]}
                placeholder={text}
                onInput={(typed) => setValue(name, typed)}
                onEnter={onEnter}
              />
              {!isDerived && (
                <span class={origin === "program" ? "origin muted" : `origin tag ${origin}`}>{origins[origin]}</span>
              )}
            </span>,
          ])}
          {children}
          <span>{l10n.t("Tolerance")}</span>
          <span class="fields">
            <TextField
              label={l10n.t("Tolerance")}
              value={wishes.tolerance}
              placeholder={l10n.t("by type")}
              onInput={(tolerance) => setWishes({ ...wishes, tolerance })}
              onEnter={onEnter}
            />
          </span>
          {outputs.length > 1 && [
            <span key="label">{l10n.t("Outputs")}</span>,
            <span key="ticks" class="fields">
              {outputs.map(({ name }) => (
                <Tick
                  key={name}
                  label={name}
                  isOn={!ignored.includes(name)}
                  onChange={(isOn) =>
                    setWishes({
                      ...wishes,
                      ignored: isOn ? ignored.filter((each) => each !== name) : [...ignored, name],
                    })
                  }
                >
                  <code>{name}</code>
                </Tick>
              ))}
            </span>,
          ]}
        </div>
      </Section>
      <Section id="kernel-assumed" title={l10n.t("What the harness does")}>
        <ul class="rows">
          {buffers.map(({ name, type, count, isRead, isWritten }) => (
            <li key={name}>
              <code>{`${type} ${name}[${formatCount(count)}]`}</code>
              <span class="muted">
                {isRead && isWritten
                  ? l10n.t("read and written")
                  : isWritten
                    ? l10n.t("written")
                    : isRead
                      ? l10n.t("read")
                      : l10n.t("unused")}
              </span>
            </li>
          ))}
        </ul>
        {launch && (
          <p>{l10n.t("A grid of {0} blocks of {1} threads.", formatDim3(launch.grid), formatDim3(launch.block))}</p>
        )}
        {notes
          .filter((note) => note !== caveat)
          .map((note) => (
            <p key={note} class="caption">
              {note}
            </p>
          ))}
      </Section>
    </>
  );
}
