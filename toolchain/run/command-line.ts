/**
 * Splits a command line at spaces outside quotes. No shell is involved, so nothing is expanded, and a backslash stays
 * as it is for Windows paths. Undefined if a quote is left open.
 */
export function splitCommandLine(line: string): string[] | undefined {
  const words: string[] = [];
  let isInWord = false;
  for (const [piece, single, double] of line.matchAll(/'([^']*)'|"([^"]*)"|\s+|[^\s'"]+|['"]/g)) {
    if (piece === "'" || piece === '"') return undefined;
    const isSpace = piece.trim() === "";
    if (!isSpace) words.push((isInWord ? words.pop()! : "") + (single ?? double ?? piece));
    isInWord = !isSpace;
  }
  return words;
}
