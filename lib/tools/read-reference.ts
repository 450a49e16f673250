import { z } from 'zod';
import type { SkillVersion } from '@/lib/protocol/skill';
import { defineTool, ToolError } from './tool';

export const readReference = (read: (skill: SkillVersion, path: string) => Promise<string | null>) =>
  defineTool({
    name: 'read_reference',
    description: 'Load one of the reference files that your instructions list.',
    input: z.object({ path: z.string().max(300) }),
    scope: 'runs:write',
    risk: 'low',
    effect: 'read',
    async run({ path }, { skill }) {
      const text = skill.references.includes(path) ? await read(skill, path) : null;
      if (text === null) throw new ToolError('There is no such reference.');
      return { result: text };
    },
  });
