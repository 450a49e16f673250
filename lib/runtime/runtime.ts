import { openPlatform, type Platform } from '@/lib/platform/platform';
import type { Settings } from '@/lib/platform/settings';
import type { LogAccess } from '@/lib/runs/ports';
import type { Runs } from '@/lib/runs/runs';
import type { Tool } from '@/lib/tools/tool';
import { wireAuth } from './auth';
import { wireDesk } from './desk';
import { wireEvals } from './evals';
import { wireImports } from './imports';
import { wireKnowledge } from './knowledge';
import { wireMemory } from './memory';
import { wireModels } from './models';
import { wireReview } from './review';
import { wireSkills } from './skills';
import { wireTelemetry } from './telemetry';
import { wireToolbox } from './toolbox';
import { wireWidget } from './widget';
import { wireWorkflows } from './workflows';

type Wired<Wire extends (...args: never[]) => unknown> = Awaited<ReturnType<Wire>>;

/** The one process-wide object: the platform, and every area built on it. */
export interface Runtime extends Platform {
  auth: Wired<typeof wireAuth>;
  models: Wired<typeof wireModels>;
  knowledge: Wired<typeof wireKnowledge>;
  skills: Wired<typeof wireSkills>;
  desk: Wired<typeof wireDesk>;
  memory: Wired<typeof wireMemory>;
  toolbox: Wired<typeof wireToolbox>;
  runs: Runs;
  widget: Wired<typeof wireWidget>;
  imports: Wired<typeof wireImports>;
  evals: Wired<typeof wireEvals>;
}

export interface Extensions {
  tools?: Tool[];
}

export async function startRuntime(settings: Settings, extensions: Extensions = {}): Promise<Runtime> {
  const platform = await openPlatform(settings);
  const auth = await wireAuth(platform);
  const models = await wireModels(platform);
  const knowledge = await wireKnowledge(platform, { models });
  const skills = await wireSkills(platform, { knowledge });
  const desk = await wireDesk(platform, { models, runs: {} as LogAccess });
  const memory = await wireMemory(platform, { models, auth });
  const review = await wireReview(platform, { models, auth });
  await wireWorkflows(platform);
  await wireTelemetry(platform);
  const toolbox = await wireToolbox(platform, {
    knowledge,
    builtIn: [...(extensions.tools ?? []), ...memory.tools, ...review.tools],
  });
  const runs = {} as Runs;
  const widget = await wireWidget(platform);
  const imports = await wireImports(platform, { knowledge, desk, skills });
  const evals = await wireEvals(platform, { runs, skills, models, knowledge, auth });
  await platform.start();
  return { ...platform, auth, models, knowledge, skills, desk, memory, toolbox, runs, widget, imports, evals };
}
