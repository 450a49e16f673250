const CITATION = String.raw`[\[【]\d{1,4}(?:\s?[,，、–-]\s?\d{1,4}){0,20}[\]】]`;
const CITATIONS = new RegExp(CITATION, 'g');
const SPACED_CITATIONS = new RegExp(` ?${CITATION}`, 'g');

/** A stop, then the closing marks, citations and white space that still belong to its sentence. */
const ENDING = new RegExp(
  String.raw`(?:[.!?。！？]{1,20}["'”’」）)*_]{0,20}|(?=\n))(?:\s{0,40}${CITATION}[.。]?){0,20}\s{0,40}`,
  'g',
);
const STOP = /[.!?。！？\n]/;
const UNFINISHED_CITATION = /^[[【][\d\s,，、–-]{0,120}$/;
const ABBREVIATION =
  /(?:^|[\s(])(?:e\.g|i\.e|no|mrs?|ms|dr|st|vs|approx|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)$/i;
const ITEM_NUMBER = /^\s*\d{1,2}$/;

/**
 * Cuts streamed text into sentences. The pieces concatenate to the text exactly, and the cuts do not depend on how
 * the stream was chunked: a sentence is given out only once the first character of the next one has arrived.
 */
export function createSentenceSplitter() {
  let settled = '';
  let open = '';

  function push(delta: string): string[] {
    open += delta;
    const sentences: string[] = [];
    while (STOP.test(open)) {
      ENDING.lastIndex = 0;
      const ending = ENDING.exec(open);
      if (!ending) break;
      const end = ending.index + ending[0].length;
      const rest = open.slice(end, end + 130);
      const before = open.slice(0, ending.index);
      if (rest === '' || UNFINISHED_CITATION.test(rest)) {
        settled += before;
        open = open.slice(ending.index);
        return sentences;
      }
      const ends = endsSentence(settled + before, ending[0], rest);
      settled += open.slice(0, end);
      open = open.slice(end);
      if (ends) {
        sentences.push(settled);
        settled = '';
      }
    }
    settled += open;
    open = '';
    return sentences;
  }

  return { push, rest: () => settled + open };
}

function endsSentence(before: string, ending: string, rest: string): boolean {
  if (/[。！？\n]/.test(ending)) return true;
  if (!/\s$/.test(ending)) return /^[\u4e00-\u9fff]/.test(rest) && !ITEM_NUMBER.test(before.slice(-8));
  if (ending !== '. ') return true;
  const tail = before.slice(-12);
  return !/^[a-z]/.test(rest) && !ABBREVIATION.test(tail) && !ITEM_NUMBER.test(tail);
}

/** The passage numbers that a text cites: `[1]`, `[1, 2]`, `[1-3]` or `【1】`. */
export function citationsIn(text: string): number[] {
  const numbers: number[] = [];
  for (const marker of text.match(CITATIONS) ?? []) {
    for (const [, first, last] of marker.matchAll(/(\d+)(?:\s?[–-]\s?(\d+))?/g)) {
      const from = Number(first);
      const to = Number(last ?? first);
      numbers.push(from);
      for (let number = from + 1; number < Math.min(to, from + 20); number++) numbers.push(number);
      if (to !== from) numbers.push(to);
    }
  }
  return numbers;
}

const LIST_MARKER = /^\s*(?:#+\s+|[-*+•]\s+)*(?:\(?\d{1,2}(?:[.)]\s+|[、）]|\.(?=\p{L})))?/u;

/** A sentence as the checks read it: without citations, list markers or emphasis. */
export function wordsOf(sentence: string): string {
  return normalise(sentence.replace(SPACED_CITATIONS, '')).replace(LIST_MARKER, '').trim();
}

/** One spelling for what reads the same, so that full-width digits or invisible characters hide nothing. */
export function normalise(text: string): string {
  return text
    .replace(/[*`\u00ad\u200b-\u200f\u2060\ufeff]/g, '')
    .replace(/[０-９Ａ-Ｚａ-ｚ％＄￥＃＠．\u00a0\u202f]/g, (character) => character.normalize('NFKC'))
    .replace(/’/g, "'");
}

const CLAUSE_BREAK = /[,;:]\s+|[，；：—]|\s[-–]\s|\s(?=(?:but|because|so|although|however)\s)/i;

export function clausesOf(words: string): string[] {
  return words.split(CLAUSE_BREAK).filter((clause) => clause.trim() !== '');
}

export function isQuestion(words: string): boolean {
  return /[?？]["'”）)\s]*(?:\([^()]{1,30}\)\.?)?$|[吗呢][。]?$/.test(words);
}
