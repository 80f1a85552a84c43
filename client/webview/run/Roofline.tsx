import * as l10n from "@vscode/l10n";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { formatBandwidth, formatFlops, formatNumber, type RooflinePoint } from "../../../toolchain/api";
import { Drawing } from "../ui/Drawing";

interface Point extends RooflinePoint {
  readonly name: string;
  /** The kernel's number in the list beside the plot. */
  readonly number: number;
}

const LEFT = 34;
const TOP = 16;
const BOTTOM = 16;
const RADIUS = 8;

interface LogAxis {
  readonly least: number;
  readonly most: number;
  /** Powers of ten, thinned out where there are many. */
  readonly ticks: readonly number[];
  /** From 0 to 1. */
  share(value: number): number;
}

function logAxis(values: readonly number[]): LogAxis {
  const low = Math.floor(Math.log10(Math.min(...values)) - 0.2);
  const high = Math.log10(Math.max(...values));
  const every = Math.ceil((high - low) / 5);
  return {
    least: 10 ** low,
    most: 10 ** high,
    ticks: Array.from({ length: Math.floor((high - low) / every) + 1 }, (_, step) => 10 ** (low + step * every)),
    share: (value) => (Math.log10(value) - low) / (high - low),
  };
}

function drawRoofline(
  points: readonly Point[],
  width: number,
  selected: number,
  select: (index: number) => void,
): JSX.Element {
  const height = Math.min(Math.max(width * 0.6, 160), 300);
  const ridgeOf = (point: Point): number => point.peakFlopsPerSecond / point.peakBytesPerSecond;
  const across = logAxis(
    points.flatMap((point) => [point.flopsPerByte, point.flopsPerByte * 3, ridgeOf(point) / 10, ridgeOf(point) * 30]),
  );
  const up = logAxis(
    points.flatMap((point) => [
      point.flopsPerSecond,
      point.peakFlopsPerSecond,
      across.least * point.peakBytesPerSecond * 2,
    ]),
  );
  const x = (flopsPerByte: number): number => LEFT + across.share(flopsPerByte) * (width - LEFT);
  const y = (flopsPerSecond: number): number => TOP + (1 - up.share(flopsPerSecond)) * (height - TOP - BOTTOM);
  const roofs = [...new Map(points.map((point) => [point.precision, point])).values()].sort(
    (a, b) => ridgeOf(b) - ridgeOf(a),
  );
  return (
    <svg width={width} height={height}>
      {across.ticks.map((tick) => (
        <g key={tick}>
          <path class="rule" d={`M${Math.round(x(tick)) + 0.5} ${TOP}V${height - BOTTOM}`} />
          <text class={x(tick) > width - 14 ? "end" : "middle"} x={x(tick)} y={height - 3}>
            {formatNumber(tick)}
          </text>
        </g>
      ))}
      {up.ticks.map((tick) => (
        <g key={tick}>
          <path class="rule" d={`M${LEFT} ${Math.round(y(tick)) + 0.5}H${width}`} />
          <text class="end" x={LEFT - 4} y={y(tick) + 3}>
            {formatFlops(tick).replace(/ |FLOP\/s/g, "")}
          </text>
        </g>
      ))}
      {roofs.map((roof, rank) => {
        const start = Math.max(across.least, up.least / roof.peakBytesPerSecond);
        const [left, top] = [x(start), y(roof.peakFlopsPerSecond)];
        const [run, rise] = [x(ridgeOf(roof)) - left, top - y(start * roof.peakBytesPerSecond)];
        return (
          <g key={roof.precision}>
            <path class="roof" d={`M${left} ${top - rise}l${run} ${rise}H${width}`} />
            <text class="end strong" x={width} y={rank === 0 ? top - 5 : top + 12}>
              {`${roof.precision} ${formatFlops(roof.peakFlopsPerSecond)}`}
            </text>
            {rank === 0 && (
              <text
                class="middle strong"
                y="-6"
                transform={`translate(${left + run * 0.68} ${top - rise * 0.32}) rotate(${(Math.atan2(rise, run) * 180) / Math.PI})`}
              >
                {formatBandwidth(roof.peakBytesPerSecond)}
              </text>
            )}
          </g>
        );
      })}
      {/* The selected point comes last, so that it is on top of any that it overlaps. */}
      {[...points.entries()]
        .sort(([a], [b]) => Number(a === selected) - Number(b === selected))
        .map(([index, { flopsPerByte, flopsPerSecond, roofFraction, number }]) => (
          <g key={number} class={index === selected ? "point selected" : "point"} onPointerEnter={() => select(index)}>
            <path class="headroom" d={`M${x(flopsPerByte)} ${y(flopsPerSecond)}V${y(flopsPerSecond / roofFraction)}`} />
            <circle cx={x(flopsPerByte)} cy={y(flopsPerSecond)} r={RADIUS} />
            <text class="middle" x={x(flopsPerByte)} y={y(flopsPerSecond) + 3.5}>
              {number}
            </text>
          </g>
        ))}
    </svg>
  );
}

export function Roofline({ points }: { readonly points: readonly Point[] }): JSX.Element {
  const [selected, select] = useState(0);
  const { name, flopsPerSecond, flopsPerByte } = points[selected] ?? points[0]!;
  const text = l10n.t("{0}: {1} at {2} FLOP a byte.", name, formatFlops(flopsPerSecond), formatNumber(flopsPerByte));
  return (
    <>
      <figure>
        <Drawing
          cursor={{ count: points.length, index: selected, label: l10n.t("Kernel"), text, move: select }}
          draw={(width) => drawRoofline(points, width, selected, select)}
        />
        <figcaption class="caption">
          {l10n.t("FLOP/s over FLOP a byte of GPU memory traffic. Tensor cores are not counted.")}
        </figcaption>
      </figure>
      <p class="readout">{text}</p>
    </>
  );
}
