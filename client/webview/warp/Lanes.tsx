import type { JSX } from "preact";
import type { Lane } from "../../../server/src/api";

const NUMBER_HEIGHT = 14;
const LANE_HEIGHT = 16;
export const LANES_BOTTOM = NUMBER_HEIGHT + LANE_HEIGHT;

/** What every drawing of a request needs. */
export interface LaneView {
  readonly width: number;
  readonly selected: number;
  readonly select: (lane: number) => void;
}

/** The middle of one of 32 columns. */
export function columnX(column: number, width: number): number {
  return ((column + 0.5) * width) / 32;
}

/** Numbers over or under 32 columns: as many as have room. */
export function ColumnNumbers({ width, y }: { readonly width: number; readonly y: number }): JSX.Element {
  const every = width >= 520 ? 1 : 4;
  return (
    <g>
      {Array.from({ length: 32 / every }, (_, index) => (
        <text key={index} class="middle" x={columnX(index * every, width)} y={y}>
          {index * every}
        </text>
      ))}
    </g>
  );
}

export function Lanes({ lanes, view }: { readonly lanes: readonly Lane[]; readonly view: LaneView }): JSX.Element {
  const pitch = view.width / 32;
  const gap = pitch > 12 ? 3 : 2;
  return (
    <g>
      <ColumnNumbers width={view.width} y={NUMBER_HEIGHT - 4} />
      {lanes.map(({ state }, lane) => (
        <g
          key={lane}
          class={`lane ${state}${lane === view.selected ? " selected" : ""}`}
          onPointerEnter={() => view.select(lane)}
        >
          <rect class="target" x={lane * pitch} width={pitch} height={LANES_BOTTOM} />
          <rect
            class="cell"
            x={lane * pitch + gap / 2}
            y={NUMBER_HEIGHT}
            width={pitch - gap}
            height={LANE_HEIGHT}
            rx="2"
          />
          {state === "unknown" && (
            <text class="middle strong" x={columnX(lane, view.width)} y={LANES_BOTTOM - 4}>
              ?
            </text>
          )}
        </g>
      ))}
    </g>
  );
}

interface WireProps {
  readonly lane: number;
  readonly x: number;
  readonly y: number;
  readonly view: LaneView;
}

/** A curve from a lane down to the memory it touches. */
export function Wire({ lane, x, y, view }: WireProps): JSX.Element {
  const from = columnX(lane, view.width);
  const bend = (LANES_BOTTOM + y) / 2;
  return (
    <path
      class={lane === view.selected ? "wire selected" : "wire"}
      d={`M${from} ${LANES_BOTTOM}C${from} ${bend} ${x} ${bend} ${x} ${y}`}
    />
  );
}
