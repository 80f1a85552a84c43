import * as l10n from "@vscode/l10n";
import type { JSX } from "preact";
import type { BufferPicture, ByteRange } from "../../../server/src/api";
import { formatBytes, formatCount } from "../../../toolchain/api";
import { Drawing } from "../ui/Drawing";
import { Swatch, type Paint } from "../ui/Figures";
import { Section } from "../ui/Section";
import { partsOf, type Part, type PartName } from "./buffer-parts";

const STRIPE = 8;
const HEIGHT = 3 * STRIPE;
/** An overrun of a few elements would be too thin to see, so it is not drawn to scale. */
const MARGIN = 18;
const RANGES_NAMED = 2;

const PAINTS: Readonly<Record<PartName, Paint>> = {
  writtenBefore: "host",
  read: "used",
  written: "kernel",
  untouched: "wasted",
  outside: "bad",
};

function describeRanges(ranges: readonly ByteRange[], { bytes, elementBytes }: BufferPicture): string {
  if (ranges[0]![0] === 0 && ranges[0]![1] === bytes) return l10n.t("all");
  if (ranges.length > RANGES_NAMED) {
    const total = ranges.reduce((sum, [start, end]) => sum + end - start, 0);
    return l10n.t("{0} in {1} stretches", formatBytes(total), formatCount(ranges.length));
  }
  const indices = ranges.map(([start, end]) => [Math.floor(start / elementBytes), Math.ceil(end / elementBytes) - 1]);
  return indices.map(([first, last]) => (first === last ? `[${first}]` : `[${first}…${last}]`)).join(", ");
}

function describePart({ must, doubtful }: Part, buffer: BufferPicture): string {
  if (doubtful.length === 0) return must.length === 0 ? l10n.t("none") : describeRanges(must, buffer);
  return must.length === 0 ? l10n.t("unknown") : l10n.t("{0}; more is unknown", describeRanges(must, buffer));
}

/** Ranges that fall on one pixel become one box, so that a million of them cost no more than the bar is wide. */
function boxesOf(ranges: readonly ByteRange[], extent: number, width: number): [x: number, end: number][] {
  const boxes: [number, number][] = [];
  for (const [start, end] of ranges.filter(([first]) => first < extent)) {
    const x = Math.min((start / extent) * width, width - 2);
    const right = Math.max(x + 2, Math.min(end / extent, 1) * width);
    const last = boxes.at(-1);
    if (last && x <= last[1]) last[1] = right;
    else boxes.push([x, right]);
  }
  return boxes;
}

function drawBar({ bytes }: BufferPicture, parts: Record<PartName, Part>, whole: number): JSX.Element {
  const startsEarly = parts.outside.must.some(([start]) => start < 0);
  const endsLate = parts.outside.must.some(([start]) => start >= 0);
  const left = startsEarly ? MARGIN : 1;
  const width = whole - left - MARGIN;
  const rows = ["writtenBefore", "read", "written"] as const;
  const ends = rows.map((name) => parts[name].must.at(-1)?.[1] ?? 0).filter(Number.isFinite);
  const extent = Math.max(1, bytes ?? Math.max(0, ...ends));
  const boxes = (ranges: readonly ByteRange[], style: string, y: number, height: number): JSX.Element[] =>
    boxesOf(ranges, extent, width).map(([x, end]) => (
      <rect key={`${style} ${x}`} class={style} x={left + x} y={y} width={end - x} height={height} />
    ));
  return (
    <svg width={whole} height={HEIGHT + 1}>
      {boxes(parts.untouched.must, "wasted", STRIPE, 2 * STRIPE)}
      {rows.map((name, row) => (
        <g key={name}>
          {boxes(parts[name].doubtful, "unknown", row * STRIPE, STRIPE)}
          {boxes(parts[name].must, `painted paint-${PAINTS[name]}`, row * STRIPE + 0.5, STRIPE - 1)}
        </g>
      ))}
      <rect class="frame" x={left} width={width} height={HEIGHT} />
      {startsEarly && <rect class="bad" width={MARGIN - 1} height={HEIGHT} />}
      {endsLate && <rect class="bad" x={left + width + 1} width={MARGIN - 1} height={HEIGHT} />}
      {bytes === null && (
        <text x={left + width + 4} y={HEIGHT / 2 + 3}>
          ?
        </text>
      )}
    </svg>
  );
}

function Buffer({ buffer }: { readonly buffer: BufferPicture }): JSX.Element {
  const { name, bytes, elementBytes } = buffer;
  const parts = partsOf(buffer);
  const labels: [PartName, string][] = [
    ["writtenBefore", l10n.t("Written before")],
    ["read", l10n.t("Read")],
    ["written", l10n.t("Written")],
    ["untouched", l10n.t("Never touched")],
    [
      "outside",
      parts.outside.must.some(([start]) => start < 0) ? l10n.t("Outside the buffer") : l10n.t("Past the end"),
    ],
  ];
  const isEmpty = ({ must, doubtful }: Part): boolean => must.length + doubtful.length === 0;
  const size =
    bytes === null
      ? l10n.t("size unknown")
      : l10n.t("{0} × {1} B", formatCount(Math.floor(bytes / elementBytes)), elementBytes);
  return (
    <figure class="buffer">
      <figcaption>
        <code>{name}</code> <span class="muted">{size}</span>
      </figcaption>
      <Drawing label={l10n.t("The bytes of '{0}'", name)} draw={(width) => drawBar(buffer, parts, width)} />
      <ul class="legend">
        {labels
          .filter(([part]) => part === "writtenBefore" || !isEmpty(parts[part]))
          .map(([part, label]) => (
            <li key={part}>
              <Swatch paint={parts[part].must.length > 0 ? PAINTS[part] : isEmpty(parts[part]) ? "idle" : "unknown"} />
              {l10n.t("{0}: {1}", label, describePart(parts[part], buffer))}
            </li>
          ))}
      </ul>
    </figure>
  );
}

export function Buffers({ buffers }: { readonly buffers: readonly BufferPicture[] }): JSX.Element {
  return (
    <Section id="buffers" title={l10n.t("Buffers")} aside={buffers.length}>
      {buffers.map((buffer) => (
        <Buffer key={buffer.name} buffer={buffer} />
      ))}
    </Section>
  );
}
