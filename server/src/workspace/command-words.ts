// Splits a command line into its arguments. No shell is involved, so nothing is expanded.

/**
 * - `typed`: by a user on any system. Both quotes group, and a backslash stays as it is, for Windows paths.
 * - `posix`: for a shell, in which a backslash escapes.
 * - `windows`: for the C runtime, which knows only double quotes, and backslashes only before one.
 */
export type Dialect = "typed" | "posix" | "windows";

interface Quoting {
  /** Cuts a line into blanks, quoted stretches and the rest. A quote that is left open is a piece of its own. */
  readonly pieces: RegExp;
  unquote(piece: string): string;
}

const QUOTINGS: Record<Dialect, Quoting> = {
  typed: {
    pieces: /'[^']*'|"[^"]*"|\s+|[^\s'"]+|['"]/g,
    unquote: (piece) => (/^['"]/.test(piece) ? piece.slice(1, -1) : piece),
  },
  posix: {
    pieces: /'[^']*'|"(?:\\.|[^"\\])*"|\\.?|\s+|[^\s'"\\]+|['"]/gs,
    unquote(piece) {
      if (piece.startsWith('"')) return piece.slice(1, -1).replace(/\\(["\\$`])/g, "$1");
      return piece.startsWith("'") ? piece.slice(1, -1) : piece.replace(/^\\/, "");
    },
  },
  windows: {
    pieces: /(?:\\\\)*"(?:\\.|[^"\\])*"|(?:\\\\)*\\"|\\+|\s+|[^\s"\\]+|"/gs,
    unquote: (piece) =>
      piece.replace(/(\\+)("?)|"/g, (whole, slashes: string = "", quote?: string) =>
        quote === "" ? whole : "\\".repeat(slashes.length >> 1) + (slashes.length % 2 === 1 ? '"' : ""),
      ),
  },
};

/** Undefined if a quote is left open. */
export function splitCommand(line: string, dialect: Dialect): string[] | undefined {
  const quoting = QUOTINGS[dialect];
  const words: string[] = [];
  let isInWord = false;
  for (const [piece] of line.matchAll(quoting.pieces)) {
    if (piece === '"' || (piece === "'" && dialect !== "windows")) return undefined;
    const isBlank = piece.trim() === "";
    if (!isBlank) words.push((isInWord ? words.pop()! : "") + quoting.unquote(piece));
    isInWord = !isBlank;
  }
  return words;
}
