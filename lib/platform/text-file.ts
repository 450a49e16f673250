import iconv from 'iconv-lite';
import { chardet } from 'jschardet';
import { FileError } from './file-error';

/** What editors and spreadsheets write today. Rarer code pages would only add wrong guesses. */
const ENCODINGS = [
  'utf-8',
  'utf-8-sig',
  'utf-16',
  'utf-16-le',
  'utf-16-be',
  'utf-32',
  'gb18030',
  'big5hkscs',
  'cp932',
  'cp949',
  'windows-1251',
  'windows-1252',
];

/** A file's text, with `\n` line ends and composed accents. Throws a FileError when the bytes are not text. */
export function decodeText(bytes: Uint8Array): string {
  const { encoding } = chardet.detect(bytes, { includeEncodings: ENCODINGS, maxBytes: Math.max(bytes.length, 1) });
  try {
    // The detector names no encoding for whatever opens like a binary format, and "BMW" opens like a bitmap.
    const text = iconv.decode(bytes, encoding?.replace(/-sig$/i, '') ?? 'utf-8', { fatal: !encoding });
    return text.replace(/\r\n?/g, '\n').normalize('NFC');
  } catch (cause) {
    throw new FileError('The file is not text. Check that its extension matches what it holds.', { cause });
  }
}
