const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' });

export const wordsOf = (text: string) =>
  [...segmenter.segment(text.toLowerCase())].filter((part) => part.isWordLike).map((part) => part.segment);

/** In how many of the sets each member occurs. */
export function tally(sets: Set<string>[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const member of sets.flatMap((set) => [...set])) counts.set(member, (counts.get(member) ?? 0) + 1);
  return counts;
}
