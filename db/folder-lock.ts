import { mkdirSync, rmSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join, resolve } from 'node:path';
import { codeOf, StartError } from './client';

/**
 * Two processes on one embedded database corrupt it. The holder listens on a socket in the folder: the kernel stops
 * answering there the moment it dies, however it dies, and goes on answering while it is merely busy or frozen.
 */
export async function lockFolder(dataDir: string): Promise<() => Promise<void>> {
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new StartError(`The data folder ${dataDir} cannot be created (${codeOf(error)}); set VOUCH_DATA_DIR.`);
  }
  const server = createServer((socket) => socket.destroy()).unref();
  const listen = () =>
    new Promise<void>((listening, failed) =>
      atSocket(dataDir, (path) => server.once('error', failed).listen(path, listening)),
    );
  try {
    await listen().catch(async (error) => {
      if (codeOf(error) !== 'EADDRINUSE' || (await isAnswering(dataDir))) throw error;
      rmSync(join(dataDir, SOCKET), { force: true });
      await listen();
    });
  } catch (error) {
    throw new StartError(
      codeOf(error) === 'EADDRINUSE'
        ? `The data folder ${dataDir} is locked by another Vouch process; stop that one, or set VOUCH_DATA_DIR.`
        : `The data folder ${dataDir} cannot be locked (${codeOf(error)}); set VOUCH_DATA_DIR to a local disk.`,
    );
  }
  return () => new Promise((closed) => atSocket(dataDir, () => server.close(() => closed())));
}

const SOCKET = 'vouch.lock';

/** A socket's path is limited to about 100 bytes, so a deep folder is entered for the moment of the call. */
function atSocket(dataDir: string, use: (path: string) => void) {
  const path = resolve(dataDir, SOCKET);
  if (process.platform === 'win32') return use(join('\\\\?\\pipe', path));
  if (Buffer.byteLength(path) < 100) return use(path);
  const previous = process.cwd();
  process.chdir(dataDir);
  try {
    use(SOCKET);
  } finally {
    process.chdir(previous);
  }
}

const isAnswering = (dataDir: string) =>
  new Promise<boolean>((answer) =>
    atSocket(dataDir, (path) => {
      const socket = connect(path, () => answer(Boolean(socket.destroy())));
      socket.on('error', (error) => answer(!['ECONNREFUSED', 'ENOENT', 'ENOTSOCK'].includes(codeOf(error) ?? '')));
    }),
  );
