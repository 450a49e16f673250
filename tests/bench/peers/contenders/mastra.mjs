// Mastra: Agent + Memory + PostgresStore. With `durable`, createDurableAgent and automatic crash recovery.
import { createOpenAI } from '@ai-sdk/openai';
import { Mastra } from '@mastra/core';
import { Agent } from '@mastra/core/agent';
import { createDurableAgent } from '@mastra/core/agent/durable';
import { createTool } from '@mastra/core/tools';
import { Memory } from '@mastra/memory';
import { PostgresStore } from '@mastra/pg';
import { ANSWER, DATABASE_URL, MODEL_URL, mapTools, SYSTEM } from '../shared.mjs';

export default async function ({ durable }) {
  const storage = new PostgresStore({ id: 'bench', connectionString: DATABASE_URL });
  const memory = new Memory({ storage, options: { lastMessages: 10 } }); // the documented default window
  const base = new Agent({
    id: 'support',
    name: 'support',
    instructions: SYSTEM,
    model: createOpenAI({ apiKey: 'mock', baseURL: MODEL_URL }).chat('mock'),
    tools: mapTools((t, id) =>
      createTool({
        id,
        description: t.description,
        inputSchema: t.schema,
        requireApproval: t.needsApproval,
        execute: t.run,
      }),
    ),
    memory,
  });
  const mastra = new Mastra({
    agents: { support: durable ? createDurableAgent({ agent: base }) : base },
    storage,
    ...(durable && { recovery: { durableAgents: 'auto' } }),
  });
  await storage.init();
  if (durable) void mastra.recoverAllDurableAgents(); // what Mastra's own server does on boot
  const agent = mastra.getAgent('support');

  async function consume(result, thread, onToken) {
    let paused;
    for await (const chunk of (durable ? result.output : result).fullStream) {
      if (chunk.type === 'text-delta') onToken(chunk.payload.text);
      else if (chunk.type === 'tool-call-approval')
        paused = { thread, runId: result.runId, toolCallId: chunk.payload.toolCallId };
      else if (chunk.type === 'error') throw chunk.payload.error;
    }
    if (durable && !paused) result.cleanup();
    return paused;
  }

  return {
    async turn(thread, text, onToken) {
      const options = { memory: { thread, resource: thread }, ...(durable && { closeOnSuspend: true }) };
      return consume(await agent.stream(text, options), thread, onToken);
    },
    async approve({ thread, runId, toolCallId }, onToken) {
      const result = durable ? agent.resume(runId, { approved: true }) : agent.approveToolCall({ runId, toolCallId });
      return consume(await result, thread, onToken);
    },
    recoverByHand: async ({ thread, runId }) =>
      consume(await (durable ? agent.recover(runId) : agent.recoverResume({ runId })), thread, () => {}),
    finished: async ({ thread }) =>
      JSON.stringify((await memory.recall({ threadId: thread })).messages).includes(ANSWER),
  };
}
