import type { Sandbox, SandboxOptions } from './sandbox';

export interface Runs {
  sandbox(options: SandboxOptions): Sandbox;
}
