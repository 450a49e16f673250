import type { Command } from 'commander';

export function registerResetPassword(_program: Command) {}
