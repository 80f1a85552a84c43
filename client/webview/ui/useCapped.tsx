import * as l10n from "@vscode/l10n";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { formatCount } from "../../../toolchain/api";

const MORE = 50;

/** The first few of a long list, and a button for more of it: a report may hold thousands of rows. */
export function useCapped<T>(items: readonly T[], first: number): [readonly T[], JSX.Element | false] {
  const [limit, setLimit] = useState(first);
  const hidden = items.length - limit;
  const more = hidden > 0 && (
    <button class="link more" onClick={() => setLimit(limit + MORE)}>
      {l10n.t("Show more ({0} hidden)", formatCount(hidden))}
    </button>
  );
  return [items.slice(0, limit), more];
}
