// Installs and builds everything. npm runs this before it packs Vouch or installs it from git.
import { setUp } from './set-up.mjs';

await setUp({ pages: true });
