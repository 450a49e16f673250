import { ToolError } from '../tool';

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** JSON where the text is JSON, and otherwise the text. An id too long for a number becomes a string, digit for digit. */
export function resultFrom(text: string): unknown {
  const isInexact = (token: string) => /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token));
  try {
    JSON.parse(text);
  } catch {
    return text;
  }
  return JSON.parse(text.replace(STRING_OR_NUMBER, (token) => (isInexact(token) ? `"${token}"` : token)));
}

/** This attempt sent nothing, or was turned away unread. An earlier attempt with the same key may still have got in. */
export class NotDelivered extends ToolError {}
