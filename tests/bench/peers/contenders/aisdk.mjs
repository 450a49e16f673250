// Floor 1: AI SDK streamText with tools. Nothing is persisted, so there is no approval pause.
import { createOpenAI } from '@ai-sdk/openai';
import { stepCountIs, streamText, tool } from 'ai';
import { MODEL_URL, mapTools, SYSTEM } from '../shared.mjs';

export default async function () {
  const model = createOpenAI({ apiKey: 'mock', baseURL: MODEL_URL }).chat('mock');
  const tools = mapTools((t) => tool({ description: t.description, inputSchema: t.schema, execute: t.run }));
  return {
    async turn(_thread, prompt, onToken) {
      const result = streamText({ model, instructions: SYSTEM, prompt, tools, stopWhen: stepCountIs(5) });
      for await (const token of result.textStream) onToken(token);
    },
  };
}
