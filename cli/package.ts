import path from "node:path";

export { version } from "../package.json";

/** The folder that holds dist/, l10n/, docs/ and the other shipped files. */
export const packageRoot: string = path.dirname(__dirname);

/** This very program, which also serves as its own worker thread. */
export const bundle: { readonly file: string } = { file: __filename };
