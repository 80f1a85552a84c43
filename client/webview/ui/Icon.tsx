import type { JSX } from "preact";

const RING = "M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 0 0 0-12.5z";

// Strokes on a 16-pixel grid. Each status has a shape of its own, so that colour is never the only signal.
const PATHS = {
  ok: `${RING}M5.2 8.2l2 2l3.7-4.2`,
  fail: "M5.4 1.75h5.2l3.65 3.65v5.2l-3.65 3.65H5.4L1.75 10.6V5.4zM5.7 5.7l4.6 4.6M10.3 5.7l-4.6 4.6",
  warn: "M8 2l6.5 11.5h-13zM8 6.5v3.2M8 11.5v.1",
  info: `${RING}M8 7.3v3.9M8 5v.1`,
  skip: `${RING}M5.2 8h5.6`,
  advice: "M6 11.5c0-2-2.25-2.5-2.25-5.5a4.25 4.25 0 0 1 8.5 0c0 3-2.25 3.5-2.25 5.5zM6.5 14h3",
  busy: "M8 1.75a6.25 6.25 0 1 1-6.25 6.25",
  play: "M4.5 2.5l9 5.5l-9 5.5z",
  stop: "M3.5 3.5h9v9h-9z",
  copy: "M5.5 5.5h8v8h-8zM10.5 3v-.5h-8v8H3",
  tick: "M3 8.5l3.2 3.2L13 4.5",
  chevron: "M6 3.5L10.5 8L6 12.5",
  pin: "M5.5 2h5M6.5 2v4L4 9.5h8L9.5 6V2M8 9.5v5",
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  close: "M4 4l8 8M12 4l-8 8",
  expand: "M9.5 2.5h4v4M13.5 2.5L9 7M6.5 13.5h-4v-4M2.5 13.5L7 9",
  refresh: "M13.2 9.5a5.4 5.4 0 1 1-.9-4.7M13 1.8v3.4H9.6",
  up: "M8 13V3M4 7l4-4l4 4",
  down: "M8 3v10M4 9l4 4l4-4",
  same: "M3 6.5c2-2.5 3 0 5 0s3-.5 5-1.5M3 11c2-2.5 3 0 5 0s3-.5 5-1.5",
} as const;

export type IconName = keyof typeof PATHS;

interface IconProps {
  readonly name: IconName;
  /** For an icon that says something the text beside it does not. */
  readonly label?: string;
}

export function Icon({ name, label }: IconProps): JSX.Element {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" role="img" aria-label={label} aria-hidden={!label}>
      <path d={PATHS[name]} />
    </svg>
  );
}
