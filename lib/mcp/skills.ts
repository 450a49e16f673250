import { ProtocolError, ProtocolErrorCode, ResourceNotFoundError, type Server } from '@modelcontextprotocol/server';
import type { Principal } from '@/lib/protocol/scopes';
import type { Runtime } from '@/lib/runtime/runtime';
import { mayDownload } from '@/lib/skills/catalogue';
import { fileAt, SKILL_MD, textOf } from '@/lib/skills/files';

const mediaTypeOf = (path: string) => (path.endsWith('.md') ? 'text/markdown' : 'text/plain');

/** Offers each published skill that the caller may download: its method as a prompt, and its files as resources. */
export function offerSkills(server: Server, { skills }: Runtime, principal: Principal): void {
  async function published() {
    const visible = (await skills.published()).filter((listed) => mayDownload(principal, listed));
    return Promise.all(visible.map(({ skill, current }) => skills.version(skill.name, current.version)));
  }

  async function resources() {
    return (await published()).flatMap((skill) =>
      [SKILL_MD, ...skill.references].map((path) => {
        const uri = `skill://${skill.name}/${path.split('/').map(encodeURIComponent).join('/')}`;
        return { skill, path, uri };
      }),
    );
  }

  server.setRequestHandler('prompts/list', async () => ({
    prompts: (await published()).map(({ name, description }) => ({
      name,
      description,
      arguments: [{ name: 'message', description: 'What to apply the skill to', required: false }],
    })),
  }));

  server.setRequestHandler('prompts/get', async ({ params }) => {
    const skill = (await published()).find(({ name }) => name === params.name);
    if (!skill) throw new ProtocolError(ProtocolErrorCode.InvalidParams, 'There is no such prompt.');
    const texts = [skill.instructions, ...(params.arguments?.message ? [params.arguments.message] : [])];
    return {
      description: skill.description,
      messages: texts.map((text) => ({ role: 'user' as const, content: { type: 'text' as const, text } })),
    };
  });

  server.setRequestHandler('resources/list', async () => ({
    resources: (await resources()).map(({ skill, path, uri }) => ({
      uri,
      name: `${skill.name}/${path}`,
      description: path === SKILL_MD ? skill.description : `A reference of the skill ${skill.name}`,
      mimeType: mediaTypeOf(path),
    })),
  }));

  server.setRequestHandler('resources/templates/list', () => ({ resourceTemplates: [] }));

  server.setRequestHandler('resources/read', async ({ params: { uri } }) => {
    const found = (await resources()).find((resource) => resource.uri === uri);
    const file = found && fileAt(await skills.readFiles(found.skill.name, found.skill.version), found.path);
    if (!file) throw new ResourceNotFoundError(uri);
    return { contents: [{ uri, mimeType: mediaTypeOf(file.path), text: textOf(file) ?? '' }] };
  });
}
