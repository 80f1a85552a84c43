/** Puts sentences on one line, leaving out the absent ones. A Chinese sentence takes no space after it. */
export function joinSentences(sentences: readonly (string | false | undefined)[]): string {
  return sentences
    .filter((sentence): sentence is string => Boolean(sentence))
    .reduce(
      (line, sentence) => (line === "" || /[。？！）]$/.test(line) ? line + sentence : `${line} ${sentence}`),
      "",
    );
}
