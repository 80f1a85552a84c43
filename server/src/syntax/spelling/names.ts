// Which names are types and which are values, as far as tokens tell. C++ cannot be parsed without knowing.
import { isIdentifier, isLibraryType, TYPE_WORDS } from "../words";
import type { Draft } from "./draft";

export interface Names {
  isType(name: string): boolean;
  isValue(name: string): boolean;
  isTemplate(name: string): boolean;
}

const INTRODUCES_TYPE = new Set(["typename", "class", "struct", "union", "enum", "using"]);
const FOLLOWS_VALUE = new Set(["=", "+=", "-=", "*=", "++", "--", ".", "->"]);
const FOLLOWS_DECLARED_VALUE = new Set([",", ";", ")", ">", "[", ":"]);

export function classifyNames(draft: Draft): Names {
  const types = new Set<string>();
  const values = new Set<string>();
  for (let index = 0; index < draft.texts.length; index++) {
    const text = draft.texts[index]!;
    if (text === "typedef") types.add(nameOfTypedef(draft, index));
    if (draft.spelt[index] !== "x") continue;
    const before = draft.text(index - 1);
    const after = draft.text(index + 1);
    if (before === "." || before === "->" || before === "::") continue;
    if (INTRODUCES_TYPE.has(before)) {
      if (after !== "::") types.add(text);
    } else if (FOLLOWS_VALUE.has(after)) values.add(text);
    else if (FOLLOWS_DECLARED_VALUE.has(after) && (TYPE_WORDS.has(before) || isIdentifier(draft.tokens[index - 1]))) {
      values.add(text);
    }
  }
  const isValue = (name: string): boolean => values.has(name) && !types.has(name);
  return {
    isValue,
    isType: (name) => types.has(name) || (!isValue(name) && (isLibraryType(name) || draft.kindOf(name) === "type")),
    isTemplate: (name) => draft.kindOf(name) === "type" || draft.kindOf(name) === "template",
  };
}

function nameOfTypedef(draft: Draft, keyword: number): string {
  let name = "";
  for (let index = keyword + 1; index < draft.texts.length; index++) {
    const text = draft.text(index);
    if (text === ";" || text === "typedef") break;
    if (isIdentifier(draft.tokens[index])) name = text;
    index = Math.max(index, draft.partnerOf(index));
  }
  return name;
}
