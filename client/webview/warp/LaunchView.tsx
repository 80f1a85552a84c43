import * as l10n from "@vscode/l10n";
import type { JSX } from "preact";
import type { Dim3, LaunchPicture } from "../../../server/src/api";
import { formatCount, formatDim3 } from "../../../toolchain/api";
import { Drawing } from "../ui/Drawing";
import { Facts, Legend } from "../ui/Figures";
import { Notice } from "../ui/Notice";
import { axesOf, coverageOf, edgeBlock, filledShare, shownBlocks, type Axis } from "./coverage";
import { LaunchVerdict } from "./LaunchVerdict";

const GAP = 3;
const LABEL_HEIGHT = 14;
const DIGIT_WIDTH = 6;

function drawGrid(x: Axis, y: Axis, isKnown: boolean, width: number): JSX.Element {
  const isFlat = y.blocks * y.blockSize === 1 && y.data <= 1;
  const rows = shownBlocks(y, 7);
  const left = isFlat ? 1 : String(rows.at(-1)).length * DIGIT_WIDTH + 6;
  const leastPitch = Math.max(String(Math.max(x.blocks, Math.ceil(x.data / x.blockSize))).length * DIGIT_WIDTH + 6, 26);
  const columns = shownBlocks(x, Math.min(Math.max(Math.floor((width - left) / leastPitch), 6), 16));
  const pitch = Math.min((width - left) / columns.length, isFlat ? 160 : 44);
  const rowPitch = isFlat ? 38 : Math.min(pitch, 32);
  const [cellWidth, cellHeight] = [pitch - GAP, rowPitch - GAP];

  const cell = (column: number, row: number): JSX.Element => {
    const isLaunched = column < x.blocks && row < y.blocks;
    return (
      <>
        {isLaunched && isKnown && <rect class="wasted" width={cellWidth} height={cellHeight} />}
        <rect
          class={!isLaunched ? "bad" : isKnown ? "used soft" : "trough"}
          width={cellWidth * filledShare(x, column)}
          height={cellHeight * filledShare(y, row)}
        />
        {isLaunched && <rect class="frame" width={cellWidth} height={cellHeight} />}
      </>
    );
  };
  return (
    <svg width={width} height={LABEL_HEIGHT + rows.length * rowPitch}>
      {columns.map((column, across) => (
        <text key={across} class="middle" x={left + across * pitch + cellWidth / 2} y={LABEL_HEIGHT - 4}>
          {column !== null && column < x.blocks && column}
        </text>
      ))}
      {rows.map((row, down) => (
        <g key={down} transform={`translate(0 ${LABEL_HEIGHT + down * rowPitch})`}>
          <text class="end" x={left - 5} y={cellHeight / 2 + 4}>
            {!isFlat && row !== null && row < y.blocks && row}
          </text>
          {columns.map((column, across) => (
            <g key={across} transform={`translate(${left + across * pitch} 0)`}>
              {column !== null && row !== null ? (
                cell(column, row)
              ) : (
                <text class="middle" x={cellWidth / 2} y={cellHeight / 2 + 3}>
                  {column === row ? "" : column === null ? "⋯" : "⋮"}
                </text>
              )}
            </g>
          ))}
        </g>
      ))}
    </svg>
  );
}

/** The threads of the block where the data ends. A long row wraps at 32, which makes each line a warp. */
function drawEdgeBlock(x: Axis, y: Axis, width: number): JSX.Element {
  const count = x.blockSize * y.blockSize;
  const across = x.blockSize > 64 || y.blockSize === 1 || y.blockSize > 64 ? 32 : x.blockSize;
  const down = Math.ceil(count / across);
  const pitch = Math.min(width / across, 12, 256 / down);
  return (
    <svg width={width} height={down * pitch}>
      {Array.from({ length: count }, (_, thread) => {
        const hasWork =
          edgeBlock(x) * x.blockSize + (thread % x.blockSize) < x.data &&
          edgeBlock(y) * y.blockSize + Math.floor(thread / x.blockSize) < y.data;
        const corner = { x: (thread % across) * pitch + 1, y: Math.floor(thread / across) * pitch + 1 };
        return (
          <rect
            key={thread}
            class={hasWork ? "used soft" : "wasted surplus"}
            {...corner}
            width={pitch - 2}
            height={pitch - 2}
          />
        );
      })}
    </svg>
  );
}

function shapeText(shape: Dim3): string {
  return shape[1] * shape[2] === 1 ? formatCount(shape[0]) : formatDim3(shape);
}

export function LaunchView({ picture }: { readonly picture: LaunchPicture }): JSX.Element {
  const axes = axesOf(picture);
  const [x, y, z] = axes;
  const coverage = coverageOf(axes);
  const blockThreads = x.blockSize * y.blockSize * z.blockSize;
  const facts = [
    { label: l10n.t("Blocks"), value: shapeText(picture.grid) },
    { label: l10n.t("Block size"), value: shapeText(picture.block) },
    { label: l10n.t("Threads"), value: formatCount(coverage.threads) },
    { label: l10n.t("Elements"), value: coverage.isKnown && shapeText([x.items, y.items, z.items]) },
  ];
  if (coverage.threads <= 0 || blockThreads > 1024)
    return (
      <>
        <Notice
          tone="fail"
          title={l10n.t("This launch cannot start: it needs at least one block, of 1 to 1024 threads.")}
        />
        <Facts layout="tiles" facts={facts} />
      </>
    );

  const isAnyKnown = x.isKnown || y.isKnown;
  const hasEdge = filledShare(x, edgeBlock(x)) < 1 || filledShare(y, edgeBlock(y)) < 1;
  const edge = y.blocks > 1 ? `(${edgeBlock(x)}, ${edgeBlock(y)})` : String(edgeBlock(x));
  const gridCaption = coverage.share
    ? l10n.t("Blocks over the data, in the loop's first round")
    : z.blocks * z.blockSize > 1
      ? l10n.t("Blocks over the data, in the first layer along z")
      : l10n.t("Blocks over the data");
  const edgeCaption = l10n.t("The threads of block {0}, where the data ends", edge);
  return (
    <>
      <div role="status">
        <LaunchVerdict axes={axes} coverage={coverage} />
      </div>
      <Facts layout="tiles" facts={facts} />
      <figure>
        <figcaption class="caption">{gridCaption}</figcaption>
        <Drawing label={gridCaption} draw={(width) => drawGrid(x, y, isAnyKnown, width)} />
      </figure>
      {hasEdge && (
        <figure>
          <figcaption class="caption">{edgeCaption}</figcaption>
          <Drawing label={edgeCaption} draw={(width) => drawEdgeBlock(x, y, width)} />
        </figure>
      )}
      <Legend
        entries={[
          isAnyKnown && { paint: "used", label: l10n.t("Threads with work") },
          hasEdge && { paint: "wasted", label: l10n.t("Surplus threads") },
          coverage.missed > 0 && { paint: "bad", label: l10n.t("Data with no thread") },
        ]}
      />
    </>
  );
}
