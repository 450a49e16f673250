import { StringDecoder } from 'node:string_decoder';
import { createParser } from 'eventsource-parser';

const FIELDS = ['content', 'reasoning_content', 'reasoning'];
const SENTENCE_BEGUN = /[.!?。！？\n\]】][^\p{L}\p{N}]*[\p{L}\p{N}]/u;

/** A Chat Completions chunk that adds text to one field and does nothing else. */
interface Addition {
  chunk: object;
  delta: Record<string, unknown>;
  field: string;
  text: string;
}

/**
 * Joins neighbouring text chunks of a Chat Completions stream. The provider's parser costs the same for a chunk of one
 * token as for one of fifty, and nobody is shown part of a sentence, so text waits here until the next sentence has
 * begun. Every other event passes through unchanged and in order.
 */
export function createCoalescer() {
  const decoder = new StringDecoder();
  let waiting: Addition | undefined;
  /** The latest text, with enough before it to see a stop that an earlier chunk ended on. */
  let recent = '';
  let due = false;
  let output = '';

  function flush() {
    if (waiting) {
      waiting.delta[waiting.field] = waiting.text;
      output += `data: ${JSON.stringify(waiting.chunk)}\n\n`;
    }
    waiting = undefined;
    due = false;
  }

  const parser = createParser({
    onEvent({ data }) {
      const addition = additionIn(data);
      if (waiting && addition?.field === waiting.field) waiting.text += addition.text;
      else {
        flush();
        waiting = addition;
      }
      if (!addition) output += `data: ${data.replaceAll('\n', '\ndata: ')}\n\n`;
      else if (addition.field === 'content') {
        recent += addition.text;
        due ||= SENTENCE_BEGUN.test(recent);
        recent = /[^\p{L}\p{N}]{0,40}$/u.exec(recent)?.[0] ?? '';
      }
    },
  });

  function take() {
    const data = output ? Buffer.from(output) : undefined;
    output = '';
    return data;
  }

  return {
    push(data: Buffer) {
      parser.feed(decoder.write(data));
      if (due) flush();
      return take();
    },
    end() {
      flush();
      return take();
    },
  };
}

function additionIn(data: string): Addition | undefined {
  try {
    const chunk = JSON.parse(data);
    const [{ delta, finish_reason }, ...others] = chunk.choices;
    if (finish_reason || others.length > 0 || chunk.usage || chunk.error) return undefined;
    const [field, ...more] = Object.keys(delta).filter((key) => delta[key] && key !== 'role');
    if (!field || more.length > 0 || !FIELDS.includes(field) || typeof delta[field] !== 'string') return undefined;
    return { chunk, delta, field, text: delta[field] };
  } catch {
    // Not a chunk of that shape. The provider decides what it means.
    return undefined;
  }
}
