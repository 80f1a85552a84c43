import type { JSX } from "preact";
import { deepestBank, freeDepth, wordsByBank, type AccessPicture } from "../../../server/src/api";
import { ColumnNumbers, columnX, Lanes, LANES_BOTTOM, Wire, type LaneView } from "./Lanes";

const TOP = LANES_BOTTOM + 44;
const TALLEST_STACK = 160;

/** Each bank is a column, and the words asked of it queue downward: a conflict is a tall stack. */
export function Banks({ picture, view }: { readonly picture: AccessPicture; readonly view: LaneView }): JSX.Element {
  const banks = wordsByBank(picture);
  const depth = Math.max(deepestBank(picture), 1);
  const rowHeight = Math.min(18, TALLEST_STACK / depth);
  const pitch = view.width / banks.length;
  const bottom = TOP + depth * rowHeight;

  return (
    <svg width={view.width} height={bottom + 16}>
      <Lanes lanes={picture.lanes} view={view} />
      {banks.map((words, bank) => (
        <g key={bank} class="bank">
          <rect class="trough" x={bank * pitch + 1} y={TOP} width={pitch - 2} height={bottom - TOP} />
          {words.map(({ index, touches }, row) => (
            <g key={index}>
              {touches.map(({ lane }) => (
                <Wire key={lane} lane={lane} x={columnX(bank, view.width)} y={TOP} view={view} />
              ))}
              <rect
                class={`${row < freeDepth(picture) ? "used" : "bad"}${touches.some(({ lane }) => lane === view.selected) ? " selected" : ""}`}
                x={bank * pitch + 1}
                y={TOP + row * rowHeight}
                width={pitch - 2}
                height={rowHeight - 1}
                onPointerEnter={() => view.select(touches[0]!.lane)}
              />
            </g>
          ))}
        </g>
      ))}
      <ColumnNumbers width={view.width} y={bottom + 12} />
    </svg>
  );
}
