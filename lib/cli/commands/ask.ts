import type { Command } from 'commander';

export function registerAsk(_program: Command) {}
