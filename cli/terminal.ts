import { eastAsianWidth } from "get-east-asian-width";
import picocolors from "picocolors";

export type Colours = ReturnType<typeof picocolors.createColors>;

export function coloursFor(stream: NodeJS.WriteStream, { NO_COLOR, FORCE_COLOR, TERM } = process.env): Colours {
  const isWanted = FORCE_COLOR ? FORCE_COLOR !== "0" : Boolean(stream.isTTY) && TERM !== "dumb";
  return picocolors.createColors(isWanted && !NO_COLOR);
}

/** A user's text must not steer the terminal. Keeps the length. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu, "\ufffd");
}

/** In terminal cells: two for Chinese and emoji, none for a combining mark. */
export function widthOf(text: string): number {
  let width = 0;
  for (const character of text)
    if (character < "\x7f") width++;
    else if (!/[\p{Mn}\p{Me}\p{Cf}]/u.test(character)) width += eastAsianWidth(character.codePointAt(0)!);
  return width;
}

/** Lines up rows of cells. The columns listed in `rightAligned` hold numbers. */
export function formatTable(rows: readonly (readonly string[])[], rightAligned: readonly number[] = []): string[] {
  const widths = rows[0]?.map((_, column) => Math.max(...rows.map((row) => widthOf(row[column] ?? "")))) ?? [];
  const pad = (cell: string, column: number): string => {
    const padding = " ".repeat((widths[column] ?? 0) - widthOf(cell));
    return rightAligned.includes(column) ? padding + cell : cell + padding;
  };
  return rows.map((row) => row.map(pad).join("  ").trimEnd());
}
