const OPEN = '<think>';
const CLOSE = '</think>';

/** Some servers leave a model's reasoning at the start of its text, in `<think>` tags. This parts the two. */
export function createThinkingFilter() {
  let undecided: string | null = '';
  let reasoning = '';

  return {
    /** Returns the part of the delta that is reply text. */
    push(delta: string): string {
      if (undecided === null) return delta;
      undecided += delta;
      const start = undecided.trimStart();
      if (OPEN.startsWith(start)) return '';
      let text = undecided;
      if (start.startsWith(OPEN)) {
        const close = start.indexOf(CLOSE);
        text = close < 0 ? '' : start.slice(close + CLOSE.length).trimStart();
        reasoning = start.slice(OPEN.length, close < 0 ? undefined : close).trim();
      }
      if (text) undecided = null;
      return text;
    },
    reasoning: () => reasoning,
  };
}
