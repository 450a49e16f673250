import { getSystemErrorMap } from 'node:util';

/** What a command prints for an error. One from the file system names the path that the user typed, in plain words. */
export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const { errno = 0, path } = error as NodeJS.ErrnoException;
  const [, meaning] = getSystemErrorMap().get(errno) ?? [];
  return meaning ? `${path ?? 'The file'} cannot be used: ${meaning}.` : error.message;
}
