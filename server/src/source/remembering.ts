// Three ways to answer a question once.

/** For as long as the key lives. */
export function onceEach<Key extends object, Answer>(answer: (key: Key) => Answer): (key: Key) => Answer {
  const answers = new WeakMap<Key, Answer>();
  return (key) => {
    let known = answers.get(key);
    if (known === undefined) answers.set(key, (known = answer(key)));
    return known;
  };
}

/** For as long as the function that it returns lives. */
export function memoise<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const values = new Map<Key, Value>();
  return (key) => {
    if (!values.has(key)) values.set(key, compute(key));
    return values.get(key) as Value;
  };
}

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
