import type { Location } from "./file";
import { limitMessage, type Limit } from "./limits";

/** Something that kept part of the input from being read, such as a limit or an include cycle. */
export interface ReadingProblem {
  readonly location: Location;
  readonly message: string;
  /** The input is past a stated limit. */
  readonly isRefusal: boolean;
  /** Why code may have gone unchecked, though nothing was refused. */
  readonly unchecked?: "error" | "syntax";
}

export function refusal(limit: Limit, { file, start, end }: Location): ReadingProblem {
  return { location: { file, start, end }, message: limitMessage(limit), isRefusal: true };
}
