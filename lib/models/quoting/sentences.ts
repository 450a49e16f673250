/** A sentence, list item or table row of a passage. */
export interface Sentence {
  text: string;
  /** What comes between the previous one and this: nothing within a line, or the break that starts its line. */
  gap: '' | '\n' | '\n\n';
  kind: 'prose' | 'item' | 'row';
  /** The length of the passage up to its end, in UTF-8, where a Chinese character counts three. */
  end: number;
}

const ITEM = /^\s*(?:[-*+•]\s|\d{1,2}[.)]\s|[（(][一二三四五六七八九十\d]+[）)])/;
const CUT = /(?<=[.!?]["'”’)*]*\s)(?=[\s"“*]*[\p{Lu}\p{sc=Han}])|(?<=[。！？][”’」）]?)(?![”’」）])/u;
const NO_ENDING = /(?:^|[\s(])(?:\d{1,2}|[A-Z]|e\.g|i\.e|U\.S|No|Mrs?|Ms|Dr|St|vs)\.\s*$/;

/** Takes out what would mislead or break in a chat: pictures, links that lead nowhere from there, and footnote marks. */
function tidy(markdown: string): string {
  return markdown
    .replace(/!\[[^\]]*\]\([^)]*\)/g, '')
    .replace(/\[([^\]]*)\]\((?!https?:|mailto:)[^)]*\)/g, '$1')
    .replace(/\[([\d\s,，、–-]+)\]\(([^)]*)\)/g, '$2')
    .replace(/ ?[[【]\s*\d[\d\s,，、–-]*[\]】]/g, '')
    .replace(/^ {0,3}(?:> ?|#{1,6} |(?:```|~~~).*)/gm, '');
}

export function sentencesOf(markdown: string): Sentence[] {
  const sentences: Sentence[] = [];
  let gap: Sentence['gap'] = '\n\n';
  for (const raw of tidy(markdown).split('\n')) {
    const line = raw.trim();
    if (!line) {
      gap = '\n\n';
      continue;
    }
    const kind = line.startsWith('|') ? 'row' : ITEM.test(line) ? 'item' : 'prose';
    for (const text of kind === 'prose' ? line.split(CUT) : [line]) {
      const last = sentences.at(-1);
      if (last && gap === '' && NO_ENDING.test(last.text)) last.text += text;
      else if (last?.kind !== 'row' && last && gap === '\n' && kind === 'prose' && isWrapped(last.text, text)) {
        last.text += ` ${text}`;
      } else sentences.push({ text, gap, kind, end: 0 });
      gap = '';
    }
    gap = '\n';
  }
  let end = 0;
  for (const sentence of sentences) {
    end += Buffer.byteLength(sentence.gap + sentence.text);
    sentence.end = end;
  }
  return sentences;
}

/** A line that was broken for its width, as in a PDF or a text file. */
const isWrapped = (before: string, after: string) => /[\p{L}\d,]$/u.test(before) && /^\p{Ll}/u.test(after);

/** A question or a bare title. The answer is what follows it. */
export function introduces({ text, kind }: Sentence): boolean {
  return (
    kind === 'prose' && (/[?？][*\s]*$/.test(text) || (text.length < 90 && !/[.!。！:：;；]/.test(text.slice(-4))))
  );
}
