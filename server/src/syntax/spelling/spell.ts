import type { Token } from "../../source/token";
import { spellAngles } from "./angles";
import { Draft, type NameKind } from "./draft";
import { spellExpressions } from "./expressions";
import { classifyNames } from "./names";
import { spellStatements, type Region } from "./statements";
import { spellWords } from "./words";

export interface Spelling {
  readonly draft: Draft;
  /** By the index of each opening brace. */
  readonly regions: ReadonlyMap<number, Region>;
}

export function spell(tokens: readonly Token[], kindOf: (name: string) => NameKind | undefined): Spelling {
  const draft = new Draft(tokens, kindOf);
  spellWords(draft);
  const names = classifyNames(draft);
  spellAngles(draft, names);
  spellExpressions(draft, names);
  return { draft, regions: spellStatements(draft, names) };
}
