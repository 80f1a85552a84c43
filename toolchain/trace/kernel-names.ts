import { namesInSymbol } from "../build/mangling";

const OPENING = "(<[{";
const CLOSING = ")>]}";

/** The last index before `end` at which `isWanted` holds outside all brackets, or -1. */
function lastOutsideBrackets(text: string, end: number, isWanted: (character: string) => boolean): number {
  for (let index = end - 1, depth = 0; index >= 0; index--) {
    const character = text[index]!;
    if (CLOSING.includes(character)) depth++;
    else if (OPENING.includes(character)) depth--;
    if (depth === 0 && isWanted(character)) return index;
  }
  return -1;
}

/** `void ns::scale<float>(float*, int)` gives `ns::scale<float>`, however gcc, cu++filt or ncu spelled it. */
export function shortName(signature: string): string {
  if (signature.startsWith("_Z")) return namesInSymbol(signature).join("::");
  const plain = signature
    .replace(/(\(anonymous namespace\)|<unnamed>|\bunnamed>)::/g, "")
    .replace(/\((unsigned )?(int|long|long long)\)(?=-?\d)/g, "")
    .replace(/\[abi:[^\]]*\]|^__main__::/g, "")
    .replace(/\) const$/, ")");
  const parameters = plain.endsWith(")")
    ? lastOutsideBrackets(plain, plain.length, (character) => character === "(")
    : -1;
  const end = parameters > 0 ? parameters : plain.length;
  return plain.slice(lastOutsideBrackets(plain, end, (character) => character === " ") + 1, end) || signature;
}
