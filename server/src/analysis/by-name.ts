const KEPT_NAMES = 8_000;

/** Keeps the answers to a question about names. An LRU cache would take longer to ask than most of the questions. */
export function remembering<Answer extends NonNullable<unknown>>(
  answer: (name: string) => Answer,
): (name: string) => Answer {
  const answers = new Map<string, Answer>();
  return (name) => {
    let known = answers.get(name);
    if (known !== undefined) return known;
    if (answers.size >= KEPT_NAMES) answers.clear();
    answers.set(name, (known = answer(name)));
    return known;
  };
}
