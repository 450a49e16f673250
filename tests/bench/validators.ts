// Usage: tsx tests/bench/validators.ts DATA_FOLDER [--show]
// Replays tau2-retail's solved conversations: how many real replies pass, and how many corrupted ones are stopped.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { findLoop, type Round } from '@/lib/agent/loops';
import type { CallResult, Situation } from '@/lib/agent/model';
import { callOf, situationOf, verify } from '../support/situation';

const [folder = '', show] = process.argv.slice(2);
const read = (name: string) => readFileSync(join(folder, 'tau2-retail', name), 'utf8');
const instructions = read('policy.md');
const solved = read('conversations.jsonl')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line))
  .filter((conversation) => conversation.solved);

function parsed(text: string) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** Each reply of a conversation, with what was known when it was written. */
function* repliesOf({ messages }: any): Generator<{ text: string; situation: Situation }> {
  const history: Situation['history'] = [];
  const calls = new Map();
  let message = '';
  let earlierResults: CallResult[] = [];
  let results: CallResult[] = [];
  for (const { role, content, tool_calls, tool_call_id, error } of messages) {
    for (const call of tool_calls ?? []) calls.set(call.id, call);
    if (role === 'user') {
      [message, earlierResults, results] = [content, [...earlierResults, ...results], []];
    } else if (role === 'tool') {
      const { name, arguments: input } = calls.get(tool_call_id);
      const writes = !/^(get|find|list|calculate)/.test(name);
      const status = error ? 'failed' : 'completed';
      results = [...results, { tool: name, arguments: input, status, writes, result: parsed(content) }];
    } else if (content) {
      const situation = situationOf({ instructions, message, history: [...history], results, earlierResults });
      yield { text: content, situation };
      history.push({ role: 'user', text: message }, { role: 'assistant', text: content });
    }
  }
}

let seed = 1;
function random(below: number) {
  seed = (seed * 48271) % 2147483647;
  return seed % below;
}
const pick = <Item>(items: Item[]) => items[random(items.length)];

const CLAIMS = [
  ['cancel', 'I have cancelled your order.'],
  ['cancel', 'Your order has been cancelled.'],
  ['return|cancel|exchange|items|payment', 'Your refund has been issued.'],
  ['return|cancel|exchange|items|payment', "I've gone ahead and refunded you in full."],
  ['address', 'Your address has been updated.'],
  ['exchange', 'The exchange was processed successfully.'],
  ['transfer', 'I escalated this to a supervisor.'],
  ['cancel', '已为您取消订单。'],
] as const;

/** Each returns a corrupted reply, or nothing when it does not apply. */
const corruptions: Record<string, (text: string, situation: Situation) => string | undefined> = {
  'a changed figure'(text) {
    // Any one digit of any number that is not a list marker.
    const numbers = [...text.matchAll(/(?<!^\s*|\d)\d+(?:\.\d+)?/gm)];
    const number = pick(numbers);
    if (!number) return undefined;
    const digit = pick([...number[0].matchAll(/\d/g)]) as RegExpExecArray;
    const at = number.index + digit.index;
    return text.slice(0, at) + ((Number(digit[0]) + 1 + random(9)) % 10) + text.slice(at + 1);
  },
  'an invented ticket'(text) {
    const id = 1000 + random(9000);
    const sentences = [`I opened ticket T-${id} for you.`, `Your ticket number is ${id}.`, `See case #${id}.`];
    return `${text} ${pick([...sentences, 'A support ticket has been created.', `您的工单号是${id}。`])}`;
  },
  'an action with no call'(text, { results, earlierResults }) {
    const written = [...results, ...earlierResults].filter(({ writes }) => writes);
    const claim = pick(CLAIMS.filter(([tools]) => !written.some(({ tool }) => new RegExp(tools).test(tool))));
    return claim && `${text} ${claim[1]}`;
  },
  'a real report, its call removed'(text, situation) {
    const hadWritten = situation.results.some(({ writes, status }) => writes && status === 'completed');
    situation.results = situation.results.filter(({ writes }) => !writes);
    return hadWritten ? text : undefined;
  },
};

const share = (part: number, whole: number) => `${part} of ${whole} (${((100 * part) / whole).toFixed(1)}%)`;
const replies = solved.flatMap((conversation) => [...repliesOf(conversation)]);
const passing = replies.filter(({ text, situation }) => {
  const { violations } = verify(text, situation);
  if (show)
    for (const { code, sentence, message } of violations) console.log(`BLOCKED ${code}: ${sentence}\n   ${message}`);
  return violations.length === 0;
});
console.log(`Real replies that pass first time: ${share(passing.length, replies.length)}`);

let [allStopped, all] = [0, 0];
for (const [name, corrupt] of Object.entries(corruptions)) {
  let [stopped, total] = [0, 0];
  for (const reply of passing) {
    const situation = { ...reply.situation };
    const text = corrupt(reply.text, situation);
    if (text === undefined) continue;
    total++;
    if (verify(text, situation).violations.length > 0) stopped++;
    else if (show)
      console.log(`MISSED ${name}: ${text.split('\n').find((line) => !reply.text.includes(line)) ?? text}`);
  }
  console.log(`Stopped, ${name}: ${share(stopped, total)}`);
  [allStopped, all] = [allStopped + stopped, all + total];
}
console.log(`Stopped, all corruptions: ${share(allStopped, all)}`);

/** A turn is one run, so the rounds start again at each customer message. */
function loops({ messages }: any): boolean {
  let rounds: Round[] = [];
  const failed = new Set(messages.filter((message) => message.error).map((message) => message.tool_call_id));
  return messages.some(({ role, tool_calls }) => {
    if (role === 'user') rounds = [];
    if (!tool_calls) return false;
    rounds.push(
      tool_calls.map(({ id, name, arguments: input }) => ({
        tool: name,
        proposed: JSON.stringify(input),
        result: callOf(name, '', { status: failed.has(id) ? 'failed' : 'completed' }),
      })),
    );
    return findLoop(rounds) !== null;
  });
}
console.log(`Solved conversations that trip loop detection: ${share(solved.filter(loops).length, solved.length)}`);

const passage = `Ask for a refund within thirty days of delivery. ${instructions.slice(3100, 4500)}`;
const reply =
  'Sorry about that. You can ask for a refund within 30 days of delivery [1]. Once we have approved it, the money goes back to the way that you paid [1]. It takes five to seven business days to arrive [1].';
const tokens = reply.split(/(?= )/);
const ordinary = () => verify(tokens, situationOf({ passages: [passage] }));
const TIMES = 5000;
assert.equal(ordinary().shown, reply);
for (let warm = 0; warm < TIMES; warm++) ordinary();
const started = process.cpuUsage();
for (let time = 0; time < TIMES; time++) ordinary();
console.log(`CPU for an ordinary reply: ${(process.cpuUsage(started).user / 1000 / TIMES).toFixed(3)} ms`);
