import type { Planner } from "../../server/src/api";

/** The analyser's side of the work, which may be in another process. */
export type Planning = {
  readonly [Name in keyof Planner]: (
    ...args: Parameters<Planner[Name]>
  ) => ReturnType<Planner[Name]> | Promise<ReturnType<Planner[Name]>>;
};
