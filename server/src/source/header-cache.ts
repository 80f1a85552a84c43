// Keeps a header's segments, so that files which include it under the same macros share its tokens.
import { isSameGroup, type Group } from "./branch";
import type { SourceFile } from "./file";
import { LIMITS } from "./limits";
import type { Lookups } from "./macro";
import { MOST_CHARACTERS, readSegment, type Place, type Segment, type SegmentSetting } from "./segment";

interface Variant {
  readonly group: Group | undefined;
  readonly lookups: Lookups;
  readonly segment: Segment;
}

/** Two passes under each of a few sets of macros. */
const MOST_VARIANTS = 6;
/** Keeps what is kept in proportion to the header's text. */
const MOST_TOKENS_PER_CHARACTER = 2;

/** By the token that they start at. They live as long as the header's text does. */
const variantsOfHeader = new WeakMap<SourceFile, Map<number, Variant[]>>();

/** Gives what `readSegment` would, and changes the macros as it would. */
export function readHeaderSegment(header: SourceFile, from: Place, setting: SegmentSetting): Segment {
  const { macros, work } = setting;
  let places = variantsOfHeader.get(header);
  if (!places) variantsOfHeader.set(header, (places = new Map<number, Variant[]>()));
  const variants = places.get(from.token) ?? [];
  const known = variants.find(
    ({ group, lookups, segment }) =>
      work.tokensProduced + segment.tokensProduced <= LIMITS.expandedTokens &&
      work.characters + segment.characters <= MOST_CHARACTERS &&
      isSameGroup(group, from.group) &&
      macros.agreesWith(lookups),
  );
  if (known) {
    for (const change of known.segment.macroChanges) macros.change(change);
    return known.segment;
  }

  const lookups: Lookups = (macros.lookups = new Map<string, string | undefined>());
  const segment = readSegment(header, from, setting);
  macros.lookups = undefined;
  const isSmall = segment.tokens.length <= MOST_TOKENS_PER_CHARACTER * header.text.length;
  if (isSmall && !segment.usesFiles && segment.problems.length === 0)
    places.set(from.token, [{ group: from.group, lookups, segment }, ...variants.slice(0, MOST_VARIANTS - 1)]);
  return segment;
}
