import type { Evidence } from './evidence';

/** The marks of what the model is sent (`lib/agent/prompt.ts`), and of tool calls that a server left in the text. */
const NOT_FOR_CUSTOMERS =
  /[<‹]\/?(?:passages|result|memory|correction|think|tool_call|function)\b|<[|｜]|\(article \S+\)|"arguments": ?[{"]|Rules that always hold|The customer has not seen|You may cite \[|call decline/;

const ADVICE = 'This repeats markup or instructions that you were given. Write only your own words to the customer.';

/** Weak models repeat their input, and the citations in it would pass every other check. */
export function checkEcho(sentence: string, instructions: string, { passages }: Evidence): string | undefined {
  const text = sentence.trim();
  if (text.length >= 20 && instructions.trimStart().startsWith(text)) return ADVICE;
  const mark = NOT_FOR_CUSTOMERS.exec(sentence)?.[0];
  if (!mark || passages.some((passage) => passage.text.includes(mark))) return undefined;
  return ADVICE;
}
