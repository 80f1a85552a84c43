// Does long work in short slices, and none while the user types.
import { runFor } from "./slices";

export type Task = Iterator<void>;

export interface Background {
  /** Goes to the back, in place of any task of the same key. Urgent tasks go before all others. */
  enqueue(key: string, task: Task, isUrgent?: boolean): void;
  /** Keeps out of the way for a moment. */
  yieldToUser(): void;
  /** Works at once, on urgent tasks only, for at most this long. */
  hurry(milliseconds: number): void;
}

const SLICE_MILLISECONDS = 4;
const QUIET_MILLISECONDS = 150;

/** `onSettled` is called each time that no task is left. */
export function createBackground(onSettled: () => void, onError: (error: unknown) => void): Background {
  const urgent = new Map<string, Task>();
  const ordinary = new Map<string, Task>();
  let timer: NodeJS.Timeout | undefined;

  function work(queues: readonly Map<string, Task>[], milliseconds: number): void {
    const deadline = performance.now() + milliseconds;
    for (const queue of queues)
      for (const [key, task] of queue) {
        try {
          const left = deadline - performance.now();
          if (left < 0 || !runFor(left, task).done) return;
        } catch (error) {
          onError(error);
        }
        if (queue.get(key) === task) queue.delete(key);
      }
  }

  function resume(): void {
    work([urgent, ordinary], SLICE_MILLISECONDS);
    timer = urgent.size + ordinary.size > 0 ? setTimeout(resume) : undefined;
    if (!timer) onSettled();
  }

  return {
    enqueue(key, task, isUrgent = false) {
      const queue = isUrgent ? urgent : ordinary;
      queue.delete(key);
      queue.set(key, task);
      timer ??= setTimeout(resume);
    },
    yieldToUser() {
      clearTimeout(timer);
      timer = setTimeout(resume, QUIET_MILLISECONDS);
    },
    hurry: (milliseconds) => work([urgent], milliseconds),
  };
}
