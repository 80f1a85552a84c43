import * as l10n from "@vscode/l10n";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import {
  computeOccupancy,
  describeOccupancy,
  occupancyCurve,
  type Architecture,
  type OccupancyPoint,
} from "../../../server/src/api";
import type { KernelResources } from "../../src/panel/warp-state";
import { formatBytes, formatPercent, joinSentences } from "../../../toolchain/api";
import { Drawing } from "../ui/Drawing";
import { Facts } from "../ui/Figures";

const LEFT = 32;
const TOP = 12;
const HEIGHT = 88;

interface ChartView {
  readonly width: number;
  /** Indexes into the curve. */
  readonly current?: number;
  readonly selected: number;
  readonly select: (index: number) => void;
}

function drawCurve(curve: readonly OccupancyPoint[], { width, current, selected, select }: ChartView): JSX.Element {
  const pitch = (width - LEFT) / curve.length;
  const y = (occupancy: number): number => TOP + HEIGHT * (1 - occupancy);
  return (
    <svg width={width} height={TOP + HEIGHT + 16}>
      {[0, 0.5, 1].map((level) => (
        <g key={level}>
          <path class="rule" d={`M${LEFT} ${y(level) + 0.5}H${width}`} />
          <text class="end" x={LEFT - 4} y={y(level) + 4}>
            {formatPercent(level)}
          </text>
        </g>
      ))}
      {curve.map(({ blockSize, occupancy }, at) => {
        const x = LEFT + at * pitch;
        const isLast = at === curve.length - 1;
        return (
          <g key={blockSize} onPointerEnter={() => select(at)}>
            <rect class="target" x={x} y={TOP} width={pitch} height={HEIGHT} />
            <rect
              class={`used${at === current ? "" : " soft"}${at === selected ? " selected" : ""}`}
              x={x + 1}
              y={y(occupancy)}
              width={pitch - 2}
              height={HEIGHT * occupancy}
            />
            {at === current && <path class="marker" d={`M${x + pitch / 2} ${y(occupancy) - 3}l-4 -7h8z`} />}
            {(at === 0 || blockSize % (width > 480 ? 128 : 256) === 0) && (
              <text class={isLast ? "end" : "middle"} x={isLast ? width : x + pitch / 2} y={TOP + HEIGHT + 13}>
                {blockSize}
              </text>
            )}
          </g>
        );
      })}
    </svg>
  );
}

interface Props {
  readonly architecture: Architecture;
  readonly resources: KernelResources;
}

export function OccupancyChart({ architecture, resources }: Props): JSX.Element {
  const [picked, select] = useState<number>();
  const { arch, registers, sharedBytes, blockSize, instantiations } = resources;
  const curve = occupancyCurve(architecture, resources);
  const best = curve.reduce((a, b) => (b.occupancy > a.occupancy ? b : a));
  const own =
    blockSize === undefined ? undefined : { blockSize, ...computeOccupancy(architecture, resources, blockSize) };
  const ownIndex = curve.findIndex((point) => blockSize !== undefined && point.blockSize >= blockSize);
  const current = ownIndex < 0 ? undefined : ownIndex;
  const selected = picked ?? current ?? curve.indexOf(best);
  const point = own && selected === (current ?? (picked === undefined ? selected : -1)) ? own : curve[selected]!;
  const text = joinSentences([l10n.t("Block size {0}.", point.blockSize), ...describeOccupancy(architecture, point)]);
  return (
    <>
      <Facts
        layout="inline"
        facts={[
          { label: l10n.t("Registers"), value: registers },
          { label: l10n.t("Shared memory"), value: formatBytes(sharedBytes) },
          { label: l10n.t("Architecture"), value: arch },
        ]}
      />
      <figure onPointerLeave={() => select(undefined)}>
        <Drawing
          cursor={{ count: curve.length, index: selected, label: l10n.t("Block size"), text, move: select }}
          draw={(width) => drawCurve(curve, { width, current, selected, select })}
        />
        <figcaption class="caption">
          {current === undefined ? l10n.t("By threads a block") : l10n.t("By threads a block; ▼ marks this block")}
        </figcaption>
      </figure>
      <p class="readout">{text}</p>
      {instantiations > 1 && (
        <p class="caption">{l10n.t("Of {0} instantiations, the one with the most registers.", instantiations)}</p>
      )}
    </>
  );
}
