import { isHiddenPath } from '@/lib/protocol/api/imports';

/** A file named with the folder that it was picked in, since the path is what identifies its article. */
export const withPath = (file: File, path = file.webkitRelativePath) =>
  path ? new File([file], path, { type: file.type }) : file;

/** Every file of a drop, those in folders included. Call it during the event: the browser withdraws them after it. */
export async function droppedFiles({ items }: DataTransfer): Promise<File[]> {
  const found = [...items].map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? filesOf(entry) : (item.getAsFile() ?? []);
  });
  return (await Promise.all(found)).flat();
}

async function filesOf(entry: FileSystemEntry): Promise<File[]> {
  const path = entry.fullPath.slice(1);
  if (entry.isFile)
    return [withPath(await new Promise((read, failed) => (entry as FileSystemFileEntry).file(read, failed)), path)];
  if (isHiddenPath(`${path}/`)) return [];
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: File[][] = [];
  // A folder is listed a hundred entries at a time.
  while (true) {
    const entries = await new Promise<FileSystemEntry[]>((read, failed) => reader.readEntries(read, failed));
    if (entries.length === 0) return files.flat();
    files.push(...(await Promise.all(entries.map(filesOf))));
  }
}
