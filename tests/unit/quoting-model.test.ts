import { describe, expect, it } from 'vitest';
import { createVerifier } from '@/lib/agent/validators/verifier';
import { quotingModel } from '@/lib/models/quoting/model';

const ticketTools = ['create_support_ticket', 'get_ticket_status'].map((name) => ({
  name,
  description: '',
  parameters: {},
}));

const passage = (text, fields = {}) => ({
  n: 1,
  chunk_id: 'chunk',
  document_id: 'article',
  revision: 1,
  title: 'Help',
  heading: '',
  score: 1,
  text,
  ...fields,
});

/** Every reply goes through the validators, as it does in a run. */
async function reply(message, { tools = ticketTools, score = 0.9, ...fields }: any = {}) {
  const situation = {
    language: /\p{sc=Han}/u.test(message) ? 'zh' : 'en',
    message,
    history: [],
    gate: { mode: 'keyword', score, threshold: 0.5, answerable: true },
    passages: [],
    earlierPassages: [],
    results: [],
    earlierResults: [],
    instructions: '',
    remembered: [],
    ...fields,
  };
  const request = { system: '', messages: [], tools, situation };
  const { text, calls } = await quotingModel.generate(request, { signal: new AbortController().signal });
  const verifier = createVerifier(situation);
  verifier.push(text);
  expect(verifier.finish()).toMatchObject({ violations: [], declines: false });
  return { text, call: calls[0]?.name, input: calls[0] && JSON.parse(calls[0].arguments) };
}

describe('quoting', () => {
  it('quotes the paragraph that answers, with its source and number', async () => {
    const passages = [
      passage('We pack with care.\n\nExpress delivery costs $12.95.\n\nWe are closed on Sundays.', { n: 4 }),
    ];
    expect((await reply('How much is express delivery?', { passages })).text).toBe(
      'From “Help”:\n\n> Express delivery costs $12.95. [4]',
    );
  });

  it('quotes what follows a matching question, not the question', async () => {
    const passages = [passage('Can I pay by cheque?\n\nNo, we take cards only.\n\nDo you deliver?\n\nYes, every day.')];
    const { text } = await reply('Can I pay by cheque?', { passages });
    expect(text).toContain('> No, we take cards only. [1]');
    expect(text).not.toContain('cheque');
  });

  it('quotes what follows a label, not the label', async () => {
    const passages = [passage('TL;DR\\\n\\\nContact your bank.', { title: 'Missing deposit' })];
    expect((await reply('My deposit is missing', { passages })).text).toMatch(/:\n\n> Contact your bank\. \[1\]$/);
  });

  it('quotes a list of steps whole', async () => {
    const passages = [
      passage('To pair the speaker:\n\n1. Hold the button.\n2. Open Bluetooth.\n3. Choose Boom.\n\nEnjoy.'),
    ];
    const { text } = await reply('Which button do I hold?', { passages });
    expect(text).toMatch(/To pair the speaker:.*> 1\. Hold.*> 3\. Choose Boom\. \[1\]$/s);
  });

  it("quotes a table's row under its header", async () => {
    const passages = [passage('| Country | Days |\n| --- | --- |\n| Canada | 7 |\n| Japan | 12 |\n| Peru | 20 |')];
    const { text } = await reply('Delivery to Japan?', { passages });
    expect(text).toContain('> | Country | Days |\n> | --- | --- |\n> | Japan | 12 |\n');
    expect(text).not.toContain('Peru');
  });

  it("drops an article's own footnote marks, pictures and relative links", async () => {
    const passages = [
      passage('Use the [refund form](../form_(new)) [7] for a refund. ![Form](https://x.example/a(1).png)'),
    ];
    expect((await reply('refund form', { passages })).text).toMatch(/> Use the refund form for a refund\. \[1\]$/);
  });

  const sections = (title, ...parts) =>
    parts.map(([heading, text], index) => passage(text, { n: index + 1, title, heading, score: 1 - index / 20 }));

  it.each([
    [
      'How do I pair my speaker?',
      /“Speaker pairing › On a phone”.*To connect:.*Keep it near.*1\. Open.*2\. Tap.*\[2\]$/s,
    ],
    ['What is speaker pairing?', /“Speaker pairing”:\n\n> Speaker pairing is a link to a phone\. \[4\]$/],
    ['How long does speaker pairing take?', /about 2 minutes\. \[3\]$/],
  ])('gives the form of answer that is asked for: %s', async (message, expected) => {
    const passages = sections(
      'Speaker pairing',
      ['Before you start', 'You can pair the speaker after pairing mode is on. To pair the speaker, do as follows:'],
      ['On a phone', 'To connect:\n\nKeep it near.\n\n1. Open Settings.\n\n   A list shows.\n2. Tap Boom.'],
      ['Waiting', 'The light blinks for about 2 minutes.'],
      ['', 'Learn about speaker pairing.\n\nSpeaker pairing is a link to a phone.'],
    );
    expect((await reply(message, { passages })).text).toMatch(expected);
  });

  it('gives steps for a Chinese how-to', async () => {
    const passages = sections('取消续费', ['', '你可以随时取消续费。'], ['在网页上', '1. 进入设置。\n2. 点击关闭。']);
    expect((await reply('怎么取消续费？', { passages })).text).toContain('> 1. 进入设置。\n> 2. 点击关闭。 [2]');
  });

  it('says so when the steps may go on past the passage', async () => {
    const steps = Array.from({ length: 20 }, (_, step) => `${step + 1}. Press the next button and wait for it.`);
    const { text } = await reply('How do I reset it?', { passages: [passage(steps.join('\n'))] });
    expect(text).toMatch(/> 1\. .*> 20\. .*further steps/s);
  });

  it('gives rows that were cut off from their table its header, and cites code outside its fence', async () => {
    const rows = [passage('| Japan | 12 |\n| Peru | 20 |', { heading: 'Country | Days' })];
    expect((await reply('Peru', { passages: rows })).text).toContain(
      '> | Country | Days |\n> | --- | --- |\n> | Peru |',
    );
    const code = [passage('To sync, run:\n\n```\napp sync\n```')];
    expect((await reply('How do I sync?', { passages: code })).text).toMatch(/> app sync\n> ```\n> \n> \[1\]$/);
  });

  it('answers both parts of a question from two articles', async () => {
    const passages = [
      passage('Gift cards never expire.'),
      passage('Express delivery costs $12.95.', { n: 2, document_id: 'other', score: 0.9 }),
    ];
    const { text } = await reply('Do gift cards expire, and what does express delivery cost?', { passages });
    expect(text).toContain('never expire. [1]');
    expect(text).toContain('$12.95. [2]');
  });

  it.each([
    ['Is the tent waterproof?', 'Tents ship in a bag.', /closest passage.*person/s],
    ['帐篷防水吗？', '帐篷附带收纳袋。', /最接近.*人工/s],
  ])('calls a weak match the closest passage: %s', async (message, text, expected) => {
    expect((await reply(message, { passages: [passage(text)], score: 0.52 })).text).toMatch(expected);
  });

  it.each(['Who won the World Cup?', 'Hi, who won the World Cup?', '你好，今天天气怎么样', '???'])(
    'declines without evidence: %s',
    async (message) => expect(await reply(message)).toMatchObject({ text: '', call: 'decline' }),
  );

  it.each([
    'Hi there!',
    'ok, thanks a lot 🙏',
    'Bye',
    'got it',
    'Who are you?',
    '您好',
    '好的，谢谢你！',
    '再见',
    '好的',
    '你是谁',
  ])('is courteous, and quotes nothing: %s', async (message) => {
    const { text, call } = await reply(message, { passages: [passage('Hi there, thanks for shopping.')] });
    expect(call).toBeUndefined();
    expect(text).toMatch(/^[^>]+$/);
  });
});

describe('tickets', () => {
  it.each([
    ['Please open a support ticket: my kettle is cracked.', 'My kettle is cracked.'],
    ['My lamp flickers. Could you raise a ticket for me?', 'My lamp flickers.'],
    ["I'd like to file a ticket about a missing parcel", 'A missing parcel'],
    ['Create a ticket', 'Support request'],
    ['请帮我创建一个工单：水壶的盖子是裂的。', '水壶的盖子是裂的。'],
    ['台灯不亮了，帮我提个工单', '台灯不亮了'],
  ])('proposes one when asked: %s', async (message, subject) => {
    expect(await reply(message)).toMatchObject({
      call: 'create_support_ticket',
      input: { subject, description: message },
    });
  });

  it('takes the subject of a bare request from the conversation', async () => {
    const history = ['My parcel never came', 'thanks'].map((text) => ({ role: 'user', text }));
    const { input } = await reply('Open a ticket please', { history });
    expect(input.subject).toBe('My parcel never came');
    expect(input.description).toContain('My parcel never came');
  });

  it.each([
    "Don't open a ticket",
    'I do not want a ticket',
    'How do I open a ticket?',
    'I got a parking ticket',
    'I need a ticket to Paris',
    'Does the T-800 blender have a lid?',
    '不用创建工单',
    '怎么提交工单？',
  ])('uses no ticket tool for: %s', async (message) => expect((await reply(message)).call).toBe('decline'));

  it('proposes no tool that it was not offered', async () => {
    expect((await reply('Open a ticket', { tools: [] })).call).toBe('decline');
  });

  const ended = (status, result = 'No.', tool = 'create_support_ticket') => [
    { tool, arguments: {}, status, writes: tool.startsWith('create'), result },
  ];
  const opened: any = { ticket_id: 'T-1001', status: 'open' };

  it.each(['What is the status of ticket T-1001?', 'any news on ticket #1001', 't-1001', '工单 T-1001 处理得怎么样了'])(
    'looks one up by its number: %s',
    async (message) =>
      expect(await reply(message)).toMatchObject({ call: 'get_ticket_status', input: { ticket_id: 'T-1001' } }),
  );

  it('looks up the ticket of this conversation, or asks for the number', async () => {
    const message = 'Any update on my ticket?';
    expect((await reply(message, { earlierResults: ended('completed', opened) })).input).toEqual({
      ticket_id: 'T-1001',
    });
    const history = [{ role: 'assistant', text: (await reply(message)).text }];
    expect((await reply("It's 1007", { history })).input).toEqual({ ticket_id: 'T-1007' });
  });

  it.each([
    ['Open a ticket', ended('completed', opened), /T-1001/],
    ['Open a ticket', ended('denied'), /not approved/],
    ['Open a ticket', ended('failed'), /no ticket/],
    ['Open a ticket', ended('unknown'), /could not tell/],
    ['T-1001', ended('completed', { ...opened, status: 'in_progress' }, 'get_ticket_status'), /in progress/],
    ['T-1001', ended('completed', { ...opened, status: 'resolved' }, 'get_ticket_status'), /resolved/],
    ['T-1001', ended('failed', 'No.', 'get_ticket_status'), /could not find/],
    ['创建工单', ended('completed', opened), /T-1001/],
    ['创建工单', ended('denied'), /未获批准/],
    ['创建工单', ended('failed'), /没有创建成功/],
    ['工单 T-1001', ended('completed', { ...opened, status: 'resolved' }, 'get_ticket_status'), /已解决/],
    ['工单 T-1001', ended('failed', 'No.', 'get_ticket_status'), /查不到/],
  ])('says how the call ended, and proposes it no more (%#)', async (message, results, expected) => {
    const { text, call } = await reply(message, { results });
    expect(text).toMatch(expected);
    expect(call).toBeUndefined();
  });
});
