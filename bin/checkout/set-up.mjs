import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isCurrent, pagesBuild, rebuild, serverBuild } from './builds.mjs';
import { root } from './child.mjs';
import { install, isInstalled } from './install.mjs';

const LOCK = join(root, '.set-up.lock');

/** Installs and builds whatever is missing or stale. On failure it exits with 2, as 1 means "blocked" to a review. */
export async function setUp({ pages }) {
  const builds = pages ? [serverBuild, pagesBuild] : [serverBuild];
  if (isInstalled() && builds.every(isCurrent)) return;

  try {
    const unlock = await lock();
    if (!isInstalled()) await install();
    for (const build of builds) {
      if (!isCurrent(build)) await rebuild(build);
    }
    unlock();
  } catch (error) {
    console.error(`Vouch could not set itself up: ${error.message}`);
    process.exit(2);
  }
}

/** Several instances may start from one checkout at once. No package is installed yet that could do this. */
async function lock() {
  for (let attempt = 0; ; attempt++) {
    try {
      writeFileSync(LOCK, String(process.pid), { flag: 'wx' });
      break;
    } catch (error) {
      if (error.code !== 'EEXIST') throw error;
    }
    if (attempt === 4) console.error(`Waiting for the set-up that holds ${LOCK}.`);
    await sleep(250);
    if (isAbandoned()) rmSync(LOCK, { force: true });
  }
  const unlock = () => {
    process.off('exit', unlock);
    rmSync(LOCK, { force: true });
  };
  process.on('exit', unlock);
  return unlock;
}

function isAbandoned() {
  if (!existsSync(LOCK)) return false;
  try {
    const holder = Number(readFileSync(LOCK, 'utf8'));
    process.kill(holder, 0);
    return holder === 0 || holder === process.pid;
  } catch (error) {
    return error.code === 'ESRCH';
  }
}
