import { megabytes } from '@/lib/platform/file-error';
import { storable } from '@/lib/platform/text';
import { formatOf, formatToSaveAs, importLimits, isHiddenPath } from '@/lib/protocol/api/imports';
import type { FileResult } from './files';
import { idOfPath } from './parsed';

const MAX_PATH_LENGTH = 1000;

const FORMATS = 'Markdown, text, HTML, PDF, DOCX, CSV, XLSX, JSON Lines (.jsonl) and ZIP';

export const EXTENSION_OF_TYPE = new Map([
  ['text/html', 'html'],
  ['application/xhtml+xml', 'html'],
  ['text/markdown', 'md'],
  ['text/plain', 'txt'],
  ['text/csv', 'csv'],
  ['application/pdf', 'pdf'],
  ['application/zip', 'zip'],
  ['application/jsonl', 'jsonl'],
  ['application/x-ndjson', 'jsonl'],
  ['application/vnd.openxmlformats-officedocument.wordprocessingml.document', 'docx'],
  ['application/vnd.openxmlformats-officedocument.spreadsheetml.sheet', 'xlsx'],
]);

export const mediaTypeOf = (header: string) => header.replace(/;.*/, '').trim().toLowerCase();

export function cleanPath(name: string): string {
  const parts = storable(name)
    .normalize('NFC')
    .replace(/\p{Cc}/gu, ' ')
    .split(/[/\\]/);
  const path = parts.filter((part) => !/^\.{0,2}$/.test(part)).join('/');
  return path.slice(-MAX_PATH_LENGTH).toWellFormed() || 'file';
}

/** An upload's path. A program that sends a nameless blob has at least said what type it is. */
export function pathOfUpload(file: File): string {
  const path = cleanPath(file.name);
  const extension = EXTENSION_OF_TYPE.get(mediaTypeOf(file.type));
  return extension && !path.includes('.') && !path.includes('/') ? `${path}.${extension}` : path;
}

/** Decides from its name and size alone whether a file is read. `seen` holds the ids of the import's earlier files. */
export function triage(file: { path: string; size: number; inZip: boolean }, seen: Set<string>): FileResult {
  const format = formatOf(file.path);
  if (isHiddenPath(file.path)) return { status: 'skipped', message: 'Hidden files are not read.' };
  if (!format) {
    const advice = formatToSaveAs(file.path);
    if (advice) return { status: 'failed', message: `This format is not read. Save the file as ${advice}.` };
    return { status: 'skipped', message: `This type of file is not read. Vouch reads ${FORMATS}.` };
  }
  if (format === 'zip' && file.inZip) return { status: 'failed', message: 'A ZIP inside a ZIP is not opened.' };
  if (file.size > importLimits.uploadBytes) {
    return {
      status: 'failed',
      message: `The file is larger than the limit of ${megabytes(importLimits.uploadBytes)}.`,
    };
  }
  if (seen.has(idOfPath(file.path))) {
    return { status: 'failed', message: 'Another file in this import has the same path. Rename one of them.' };
  }
  seen.add(idOfPath(file.path));
  return { status: 'pending' };
}
