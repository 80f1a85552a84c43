// The launches that a run has made, and how many tries each place in the code has had.
import type { Launch, LaunchCase } from "../../scenario";

/** One place in the code may launch in every round of a loop, or for every caller. */
const MAX_LAUNCHES_PER_SITE = 8;
const FAILED_VISIT = 3;

export class Sites {
  readonly launches: Launch[] = [];
  private readonly visits = new Map<string, number>();

  casesAt(site: string, find: () => LaunchCase[]): LaunchCase[] {
    const visits = this.visits.get(site) ?? 0;
    if (visits >= MAX_LAUNCHES_PER_SITE) return [];
    const cases = find();
    // Finding no values takes the longest search, and is likely to happen again.
    this.visits.set(site, visits + (cases.length > 0 ? 1 : FAILED_VISIT));
    return cases;
  }
}
