type Range = [start: number, end: number];

/** A sentence shorter than this could match by chance. */
const SHORTEST_SENTENCE = 8;

/** The letters and digits of a text, each with its offset. Markup and spacing then make no difference to a match. */
function lettersOf(text: string) {
  const offsets = [...text.matchAll(/[\p{L}\p{N}]/gu)].flatMap((match) =>
    match[0].split('').map((_, unit) => match.index + unit),
  );
  return { letters: offsets.map((offset) => text[offset]).join(''), offsets };
}

/** Where a quote stands in a text: as a whole or, failing that, sentence by sentence. The ranges are in order. */
export function findQuote(text: string, quote: string): Range[] {
  const { letters, offsets } = lettersOf(text);
  let from = 0;

  function find(part: string, shortest: number): Range[] {
    const wanted = lettersOf(part).letters;
    const index = wanted.length >= shortest ? letters.indexOf(wanted, from) : -1;
    const [start, last] = [offsets[index], offsets[index + wanted.length - 1]];
    if (start === undefined || last === undefined) return [];
    from = index + wanted.length;
    const closing = /^[.!?。！？)）”]*/.exec(text.slice(last + 1, last + 4))?.[0] ?? '';
    return [[start, last + 1 + closing.length]];
  }

  const whole = find(quote, 1);
  return whole.length > 0
    ? whole
    : quote.split(/[.!?。！？…\n]/).flatMap((sentence) => find(sentence, SHORTEST_SENTENCE));
}

/** Cuts a run of text, which starts at `offset` of the whole, into its marked and unmarked pieces. */
export function splitAtRanges(run: string, offset: number, ranges: Range[]): { text: string; marked: boolean }[] {
  const cuts = [0, ...ranges.flat().map((edge) => Math.max(edge - offset, 0)), run.length];
  return cuts
    .slice(1)
    .map((end, index) => ({ text: run.slice(cuts[index], end), marked: index % 2 === 1 }))
    .filter((piece) => piece.text);
}
