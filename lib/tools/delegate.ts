import { z } from 'zod';
import { Problem } from '@/lib/protocol/errors';
import type { SkillVersion } from '@/lib/protocol/skill';
import { SKILL_TOOL_PREFIX } from '@/lib/protocol/workflow';
import { defineTool, type Tool } from './tool';

/** The skill that a tool name such as `skill_refund-request` stands for. */
export const delegatedSkill = (tool: string) =>
  tool.startsWith(SKILL_TOOL_PREFIX) ? tool.slice(SKILL_TOOL_PREFIX.length) : null;

/** What a skill accepts as `input`, or null when it takes a message. */
export function inputSchemaOf({ manifest }: SkillVersion): z.ZodType | null {
  try {
    return manifest.input_schema ? z.fromJSONSchema(manifest.input_schema) : null;
  } catch {
    throw new Problem('conflict', "This skill's input schema cannot be used.");
  }
}

/** Another skill as a tool. The driver runs it as a child run, whose own calls come through the door again. */
export const delegate = (skill: SkillVersion): Tool =>
  defineTool({
    name: SKILL_TOOL_PREFIX + skill.name,
    description: [
      skill.description,
      ...skill.manifest.examples.slice(0, 20).map((example) => `Example: ${example.replace(/\s+/g, ' ')}`),
    ].join('\n'),
    input:
      inputSchemaOf(skill) ??
      z.object({ message: z.string().min(1).describe("The customer's request, in their own words") }),
    parameters: skill.manifest.input_schema,
    scope: 'runs:write',
    risk: 'low',
    effect: 'skill',
    run: () => Promise.reject(new Error('A skill runs as a child run.')),
  });
