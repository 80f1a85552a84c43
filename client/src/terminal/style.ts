const CODES = { bold: 1, cyan: 36 };
export type Style = keyof typeof CODES;

/** The text may hold a user's file name, so its own control characters are taken out. */
export function styledLine(text: string, style: Style): string {
  return `\x1b[${CODES[style]}m${text.replace(/(?!\n)\p{Cc}/gu, " ")}\x1b[0m\n`;
}
