// Follows a running program through the files that it writes, since it may run in another process's terminal.
import { setTimeout as delay } from "node:timers/promises";
import * as v from "valibot";
import { amount, parsedOrNothing, text } from "../../report/schema/fields";
import type { Job } from "../../run/job";
import { shortName } from "../../trace/kernel-names";
import type { Translation } from "../build/translations";

const activitySchema = v.union([
  v.object({ kernel: text, blocksDone: amount, blocks: amount }),
  v.object({ kernel: text, symbol: text, folder: text, library: v.pipe(text, v.digits()) }),
]);

const POLL_MS = 40;

/** Passes on progress, and compiles each kernel that the program waits for, until `ended`. */
export async function watchProgram(
  { system, request, folder }: Job,
  translations: readonly Translation[],
  ended: AbortSignal,
): Promise<void> {
  const latest = new Map<string, string>();
  while (await delay(POLL_MS, true, { signal: ended }).catch(() => false))
    for (const name of (await system.files.list(folder)).filter((each) => each.endsWith(".now"))) {
      const json = (await system.files.readText(system.path.join(folder, name))) ?? "";
      const activity = json === latest.get(name) ? undefined : parsedOrNothing(activitySchema, json);
      latest.set(name, json);
      if (!activity) continue;
      const kernel = shortName(activity.kernel);
      if ("blocks" in activity) request.onProgress?.({ kind: "emulating", ...activity, kernel });
      else {
        request.onProgress?.({ kind: "translating", kernel });
        await translations
          .find((each) => each.folder === activity.folder)
          ?.makeKernel(activity.symbol, activity.library);
      }
    }
}
