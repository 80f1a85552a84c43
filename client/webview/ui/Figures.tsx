// Small ways to show a number: a bar, a row of headline figures, a list of facts, a legend.
import type { ComponentChildren, JSX } from "preact";

/** A style in figures.css: a colour and, where two of them meet, a texture. */
export type Paint =
  "kernel" | "copy" | "memset" | "call" | "wait" | "range" | "host" | "idle" | "used" | "wasted" | "bad" | "unknown";

export function percentWidth(fraction: number): string {
  return `${Math.min(Math.max(fraction || 0, 0), 1) * 100}%`;
}

/** Decoration for a figure that is also written out beside it. */
export function Bar({ fraction, paint }: { readonly fraction: number; readonly paint: Paint }): JSX.Element {
  return (
    <div class="bar" aria-hidden="true">
      {fraction > 0 && <div class={`paint-${paint}`} style={{ width: percentWidth(fraction) }} />}
    </div>
  );
}

interface MeterProps {
  readonly label: string;
  readonly text: string;
  /** Absent where the limit is not known. */
  readonly fraction?: number;
}

export function Meter({ label, text, fraction }: MeterProps): JSX.Element {
  return (
    <div class="meter">
      <span class="muted">{label}</span>
      <span>{text}</span>
      {fraction !== undefined && <Bar fraction={fraction} paint="used" />}
    </div>
  );
}

export interface Fact {
  readonly label: string;
  /** A fact with no value is left out. */
  readonly value: ComponentChildren;
  readonly hint?: string;
}

interface FactsProps {
  readonly facts: readonly Fact[];
  /** `tiles` for headline figures, `inline` for a run of small ones. */
  readonly layout: "tiles" | "inline";
}

export function Facts({ facts, layout }: FactsProps): JSX.Element {
  const known = facts.filter(({ value }) => value !== undefined && value !== null && value !== false);
  return (
    <dl class={`facts ${layout}`}>
      {known.map(({ label, value, hint }) => (
        <div key={label} title={hint}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Swatch({ paint }: { readonly paint: Paint }): JSX.Element {
  return <span class={`swatch paint-${paint}`} aria-hidden="true" />;
}

export interface LegendEntry {
  readonly paint: Paint;
  readonly label: string;
}

export function Legend({ entries }: { readonly entries: readonly (LegendEntry | false)[] }): JSX.Element {
  return (
    <ul class="legend">
      {entries.map(
        (entry) =>
          entry && (
            <li key={entry.label}>
              <Swatch paint={entry.paint} />
              {entry.label}
            </li>
          ),
      )}
    </ul>
  );
}
