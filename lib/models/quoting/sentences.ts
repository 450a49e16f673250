/** A sentence, list item, table row or block of code in a passage. An item includes what is indented under it. */
export interface Sentence {
  text: string;
  /** What comes between the previous one and this: nothing within a line, or the break that starts its line. */
  gap: '' | '\n' | '\n\n';
  kind: 'prose' | 'step' | 'bullet' | 'row' | 'code';
  /** The length of the passage up to its end, in UTF-8, where a Chinese character counts three. */
  end: number;
}

const STEP = /^(?:\d{1,2}(?:\\?[.)]\s|、)|[（(][一二三四五六七八九十\d]+[）)])/;
const BULLET = /^[-*+•]\s/;
const FENCE = /^(?:```|~~~)/;
const CUT = /(?<=[.!?]["'”’)*]*\s)(?=[\s"“*]*[\p{Lu}\p{sc=Han}])|(?<=[。！？](?:[”’」）]|\*\*)?)(?![”’」）]|\*\*)/u;
const ENDING = /[.!。！:：;；][^\p{L}\p{N}]{0,3}$/u;
const NO_ENDING = /(?:^|[\s(])(?:\d{1,2}|[A-Z]|e\.g|i\.e|U\.S|No|Mrs?|Ms|Dr|St|vs)\.\s*$/;

/** Takes out what would mislead or break in a chat: pictures, links that lead nowhere from there, and footnote marks. */
function tidy(markdown: string): string {
  return markdown
    .replace(/!\[[^\]]*\]\((?:[^()]|\([^()]*\))*\)/g, '')
    .replace(/\[([^\]]*)\]\((?!https?:|mailto:)(?:[^()]|\([^()]*\))*\)/g, '$1')
    .replace(/\[([\d\s,，、–-]+)\]\(([^)]*)\)/g, '$2')
    .replace(/ ?[[【]\s*\d[\d\s,，、–-]*[\]】]/g, '')
    .replace(/^ {0,3}(?:> ?|#{1,6} |[-*_]{3,}$|(?:\*\*)?A[:：](?:\*\*)? ?)|\\$/gm, '');
}

function kindOf(line: string): Sentence['kind'] {
  if (line.startsWith('|')) return 'row';
  if (FENCE.test(line)) return 'code';
  if (STEP.test(line)) return 'step';
  return BULLET.test(line) ? 'bullet' : 'prose';
}

export function sentencesOf(markdown: string): Sentence[] {
  const sentences: Sentence[] = [];
  let gap: Sentence['gap'] = '\n\n';
  let inCode = false;
  for (const raw of tidy(markdown).split('\n')) {
    const line = raw.trim();
    if (!line) {
      gap = '\n\n';
      continue;
    }
    const kind = kindOf(line);
    const above = sentences.at(-1);
    if (above && (inCode || (isItem(above) && /^\s\s/.test(raw)))) above.text += gap + raw.trimEnd();
    else {
      for (const text of kind === 'prose' ? line.split(CUT) : [line]) {
        const last = sentences.at(-1);
        const mayGoOn = last && gap === '\n' && kind === 'prose' && last.kind !== 'row';
        if (last && gap === '' && NO_ENDING.test(last.text)) last.text += text;
        else if (mayGoOn && isWrapped(last.text, text)) last.text += ` ${text}`;
        else sentences.push({ text, gap, kind, end: 0 });
        gap = '';
      }
    }
    if (kind === 'code' && !/^(```|~~~).*\1/.test(line)) inCode = !inCode;
    gap = '\n';
  }
  // A passage that was cut inside a block of code has only one of its fences.
  if (inCode) return sentencesOf(markdown.replace(/```|~~~/g, ''));
  let end = 0;
  for (const sentence of sentences) {
    end += Buffer.byteLength(sentence.gap + sentence.text);
    sentence.end = end;
  }
  return sentences;
}

/** A line that was broken for its width, as in a PDF or a text file. */
const isWrapped = (before: string, after: string) => /[\p{L}\d,]$/u.test(before) && /^\p{Ll}/u.test(after);

export const isItem = (sentence?: Sentence) => sentence?.kind === 'step' || sentence?.kind === 'bullet';

/** Whether it ends in a colon, and so says nothing without what follows. */
export const leadsIn = (sentence?: Sentence) => sentence?.kind === 'prose' && /[:：][*\s]*$/.test(sentence.text);

/** A question or a bare title. The answer is what follows it. */
export function introduces({ text, kind }: Sentence): boolean {
  return kind === 'prose' && (/[?？][*\s]*$/.test(text) || (text.length < 90 && !ENDING.test(text)));
}

export const render = (sentences: Sentence[]) =>
  sentences
    .map(({ gap, text }) => gap + text)
    .join('')
    .trim();
