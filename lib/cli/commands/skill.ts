import type { Command } from 'commander';

export function registerSkill(_program: Command) {}
