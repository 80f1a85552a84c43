import type { JSX } from "preact";
import { unitsTouched, type AccessPicture, type Unit } from "../../../server/src/api";
import { Lanes, LANES_BOTTOM, Wire, type LaneView } from "./Lanes";

const TOP = LANES_BOTTOM + 44;

/** Under this width a sector stands upright, with its bytes running down, so that a word stays visible. */
const LEAST_FLAT_WIDTH = 24;
const DIGIT_WIDTH = 6;

interface Placed extends Unit {
  readonly x: number;
  /** Memory that no lane touches lies between this unit and the one before. */
  readonly followsJump: boolean;
}

function place(
  units: readonly Unit[],
  width: number,
): { placed: Placed[]; unitWidth: number; gap: number; jump: number } {
  const jumps = units.map((unit, at) => at > 0 && unit.index !== units[at - 1]!.index + 1);
  const gap = width / units.length > LEAST_FLAT_WIDTH + 5 ? 5 : 2;
  const jump = width / units.length > 56 ? 14 : 0;
  const spacing = jumps.filter(Boolean).length * jump + (units.length - 1) * gap;
  const unitWidth = Math.max(Math.min((width - spacing) / units.length, width / 4), 1);
  let x = Math.max((width - spacing - unitWidth * units.length) / 2, 0) - unitWidth - gap;
  const placed = units.map((unit, at) => {
    x += unitWidth + gap + (jumps[at] ? jump : 0);
    return { ...unit, x, followsJump: jumps[at]! };
  });
  return { placed, unitWidth, gap, jump };
}

interface SectorsProps {
  readonly picture: AccessPicture;
  readonly unitBytes: number;
  readonly view: LaneView;
}

export function Sectors({ picture, unitBytes, view }: SectorsProps): JSX.Element {
  const { placed, unitWidth, gap, jump } = place(unitsTouched(picture, unitBytes), view.width);
  const isFlat = unitWidth >= LEAST_FLAT_WIDTH;
  const height = isFlat ? 26 : 56;
  const scale = (isFlat ? unitWidth : height) / unitBytes;
  const longestLabel = Math.max(...placed.map(({ index }) => String(index * unitBytes).length));
  const labelWidth = (longestLabel + 2) * DIGIT_WIDTH;
  const labelEvery = 2 ** Math.max(Math.ceil(Math.log2(labelWidth / (unitWidth + gap + jump))), 0);

  return (
    <svg width={view.width} height={TOP + height + 16}>
      <Lanes lanes={picture.lanes} view={view} />
      {placed.map(({ index, touches, x, followsJump }, at) => (
        <g key={index} class="sector">
          <rect class="wasted" x={x} y={TOP} width={unitWidth} height={height} />
          {touches.map(({ lane, start, end }) => {
            const [offset, length] = [start * scale, (end - start) * scale];
            const box = isFlat
              ? { x: x + offset, y: TOP, width: length, height }
              : { x, y: TOP + offset, width: unitWidth, height: length };
            // Lanes that share an address overlap, and whichever is drawn last must show the selection.
            const isSelected = touches.some((other) => other.lane === view.selected && other.start === start);
            return (
              <g key={lane}>
                <Wire lane={lane} x={box.x + box.width / 2} y={TOP} view={view} />
                <rect class={isSelected ? "used selected" : "used"} {...box} onPointerEnter={() => view.select(lane)} />
              </g>
            );
          })}
          <rect class="frame" x={x} y={TOP} width={unitWidth} height={height} />
          {followsJump && jump > 0 && (
            <text class="middle" x={x - (jump + gap) / 2} y={TOP + height / 2 + 1}>
              …
            </text>
          )}
          {at % labelEvery === 0 && x + longestLabel * DIGIT_WIDTH <= view.width && (
            <text x={x} y={TOP + height + 12}>
              {index * unitBytes}
            </text>
          )}
        </g>
      ))}
    </svg>
  );
}
