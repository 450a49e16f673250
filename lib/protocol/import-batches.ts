import { formatOf, formatToSaveAs, importLimits, isHiddenPath } from './api/imports';

/** Well under the limit of a request, so that progress shows and a failure costs little. */
const BATCH_BYTES = 25_000_000;
const BATCH_FILES = 2000;

interface LocalFile {
  /** With its folder, when it came in one. */
  name: string;
  size: number;
}

/** Plans the requests for a choice of files. A folder's pictures and hidden files are not worth sending. */
export function planImport<Item extends LocalFile>(files: Item[]) {
  const isClutter = ({ name }: Item) =>
    name.includes('/') && (isHiddenPath(name) || /\/~\$/.test(name) || !(formatOf(name) || formatToSaveAs(name)));
  const wanted = files.filter((file) => !isClutter(file));
  const batches: Item[][] = [];
  let bytes = 0;
  for (const file of wanted.filter(({ size }) => size <= importLimits.uploadBytes)) {
    const last = batches.at(-1);
    const fits = last && last.length < BATCH_FILES && bytes + file.size <= BATCH_BYTES;
    if (fits) last.push(file);
    else batches.push([file]);
    bytes = (fits ? bytes : 0) + file.size;
  }
  return {
    batches,
    tooLarge: wanted.filter(({ size }) => size > importLimits.uploadBytes),
    passedOver: files.length - wanted.length,
  };
}
