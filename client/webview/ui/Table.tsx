import type { ComponentChildren, JSX } from "preact";
import { useCapped } from "./useCapped";
import { useWidth } from "./useWidth";

export interface Column<Row> {
  readonly title: string;
  /**
   * Where there is no room for columns, a row becomes a card: `name` and `figure` on its first line, then the `bar`,
   * then each `detail` after its title and each `note` without one.
   */
  readonly kind: "name" | "figure" | "bar" | "detail" | "note";
  readonly cell: (row: Row) => ComponentChildren;
  readonly hint?: string;
}

interface TableProps<Row> {
  readonly label: string;
  readonly columns: readonly Column<Row>[];
  readonly rows: readonly Row[];
}

const FIRST_ROWS = 8;
const LEAST_PIXELS_A_COLUMN = 100;
/** Further apart, the eye loses the row. */
const MOST_PIXELS_A_COLUMN = 180;

function isFilled(content: ComponentChildren): boolean {
  return content !== undefined && content !== false;
}

export function Table<Row>({ label, columns: allColumns, rows }: TableProps<Row>): JSX.Element {
  const [shown, more] = useCapped(rows, FIRST_ROWS);
  const columns = allColumns.filter(({ cell }) => shown.some((row) => isFilled(cell(row))));
  const [frame, width] = useWidth<HTMLDivElement>();
  const isCramped = width < (columns.length + 0.5) * LEAST_PIXELS_A_COLUMN;
  return (
    <div class={isCramped ? "stack" : "stack scrolls"} ref={frame}>
      <table
        class={isCramped ? "table as-cards" : "table"}
        style={{ maxWidth: `${columns.length * MOST_PIXELS_A_COLUMN}px` }}
        aria-label={label}
      >
        <thead>
          <tr>
            {columns.map(({ title, kind, hint }, at) => (
              <th key={at} scope="col" class={`cell-${kind}`} title={hint}>
                {kind === "bar" ? <span class="unseen">{title}</span> : title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {shown.map((row, index) => (
            <tr key={index}>
              {columns.map(({ title, kind, cell, hint }, at) => (
                <td key={at} class={`cell-${kind}`} data-title={title} title={hint}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {more}
    </div>
  );
}
