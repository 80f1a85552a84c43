// Where in a table the wrong elements lie.
import * as l10n from "@vscode/l10n";
import type { JSX } from "preact";
import { formatCount, type OutputCheck } from "../../../toolchain/api";
import { Drawing } from "../ui/Drawing";

const MOST_PIXELS = 260;
const LEAST_PIXELS = 48;
const MARGIN = 5;

export function WrongMap({ check: { map, first, buffer } }: { readonly check: OutputCheck }): JSX.Element | undefined {
  if (!map || map.columns < 1) return undefined;
  const { width, height, columns, cells } = map;
  const rows = Math.ceil(cells.length / columns);
  const caption = l10n.t(
    "{0} as {1} rows of {2}. Wrong elements are shaded, and the first is ringed.",
    buffer,
    formatCount(height),
    formatCount(width),
  );
  const draw = (room: number): JSX.Element => {
    const scale = Math.min(room - 2 * MARGIN, MOST_PIXELS) / Math.max(width, height);
    const [across, down] = [Math.max(LEAST_PIXELS, width * scale), Math.max(LEAST_PIXELS, height * scale)];
    const [cellWidth, cellHeight] = [across / columns, down / rows];
    const { row = 0, column = 0 } = first?.position ?? {};
    return (
      <svg class="wrong-map" width={across + 2 * MARGIN} height={down + 2 * MARGIN}>
        <g transform={`translate(${MARGIN} ${MARGIN})`}>
          <rect class="table-area" width={across} height={down} />
          {cells.map(
            (share, at) =>
              share > 0 && (
                <rect
                  key={at}
                  class="wrong"
                  x={(at % columns) * cellWidth}
                  y={Math.floor(at / columns) * cellHeight}
                  width={cellWidth}
                  height={cellHeight}
                  fill-opacity={0.45 + 0.55 * share}
                />
              ),
          )}
          <circle
            class="first"
            cx={((column + 0.5) / width) * across}
            cy={((row + 0.5) / height) * down}
            r={MARGIN - 1}
          />
        </g>
      </svg>
    );
  };
  return (
    <figure>
      <Drawing label={caption} draw={draw} />
      <figcaption class="caption">{caption}</figcaption>
    </figure>
  );
}
