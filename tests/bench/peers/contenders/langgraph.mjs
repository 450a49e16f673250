// LangGraph.js: createAgent + PostgresSaver + the human-in-the-loop middleware.
import { Command } from '@langchain/langgraph';
import { PostgresSaver } from '@langchain/langgraph-checkpoint-postgres';
import { ChatOpenAI } from '@langchain/openai';
import { createAgent, humanInTheLoopMiddleware, tool } from 'langchain';
import { ANSWER, DATABASE_URL, MODEL_URL, mapTools, SYSTEM } from '../shared.mjs';

export default async function ({ durability }) {
  const checkpointer = PostgresSaver.fromConnString(DATABASE_URL);
  await checkpointer.setup();
  const agent = createAgent({
    model: new ChatOpenAI({
      model: 'mock',
      apiKey: 'mock',
      useResponsesApi: false,
      configuration: { baseURL: MODEL_URL },
    }),
    systemPrompt: SYSTEM,
    tools: Object.values(mapTools((t, name) => tool(t.run, { name, description: t.description, schema: t.schema }))),
    middleware: [humanInTheLoopMiddleware({ interruptOn: { create_support_ticket: true } })],
    checkpointer,
  });

  async function drive(input, thread, onToken) {
    let paused;
    const config = { configurable: { thread_id: thread }, streamMode: ['messages', 'updates'], durability };
    for await (const [mode, data] of await agent.stream(input, config)) {
      if (mode === 'updates' && data.__interrupt__) paused = { thread };
      if (mode === 'messages' && data[0].type === 'ai' && data[0].content) onToken(data[0].text);
    }
    return paused;
  }

  return {
    turn: (thread, content, onToken) => drive({ messages: [{ role: 'user', content }] }, thread, onToken),
    approve: ({ thread }, onToken) =>
      drive(new Command({ resume: { decisions: [{ type: 'approve' }] } }), thread, onToken),
    recoverByHand: ({ thread }) => drive(null, thread, () => {}),
    async finished({ thread }) {
      const state = await agent.graph.getState({ configurable: { thread_id: thread } });
      return state.values.messages.at(-1).text === ANSWER;
    },
  };
}
