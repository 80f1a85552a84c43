import type { ReferenceEntry } from "../types";

type EntryMaker = (signature: string, summary: string, pitfall: string) => ReferenceEntry;

/** The name is the word before a signature's `(` or `=`, or else its last word. */
function maker(kind: ReferenceEntry["kind"], side: ReferenceEntry["side"]): EntryMaker {
  return (signature, summary, pitfall) => {
    const name = /(\w+)(?:\(| =|$)/.exec(signature)![1]!;
    return { name, kind, side, signatures: [signature], summary, pitfall };
  };
}

export const variable = maker("variable", "device");
export const qualifier = maker("qualifier", "both");
export const type = maker("type", "both");
export const constant = maker("constant", "both");
export const error = maker("error", "host");
export const deviceFunction = maker("function", "device");
export const hostFunction = maker("function", "host");
export const sharedFunction = maker("function", "both");
