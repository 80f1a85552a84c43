// Lets a client ask a document's planner of harnesses.
import type { Planner } from "../features/harness/planner";
import { HarnessRefusal } from "../features/harness/types";
import type { Analysis } from "../workspace/engine";
import { plannerFor } from "../workspace/planning";
import type { PlannerParams, PlannerResult } from "./messages";
import type { Session } from "./session";

/** A planner lasts as long as the analysis of the text that it was made for. */
const planners = new WeakMap<Analysis, Planner>();

export function askPlanner(
  { workspace, engine, live }: Session,
  file: string,
  { method, args }: PlannerParams,
): PlannerResult {
  try {
    const analysis = live.analysisOf(file);
    const planner = planners.get(analysis) ?? plannerFor(workspace, engine, file);
    planners.set(analysis, planner);
    return { answer: Reflect.apply(planner[method].bind(planner), undefined, args) as unknown };
  } catch (error) {
    if (error instanceof HarnessRefusal) return { refusal: error.message };
    throw error;
  }
}
