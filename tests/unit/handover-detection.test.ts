import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { detectHandover } from '@/lib/desk/detection/detect';

// Every case here is model-labelled.
const needsPerson = {
  requested: [
    'I want to talk to a human',
    'agent',
    'Human, please!',
    'Can I speak with your manager?',
    'get me a real person',
    'transfer me to customer service',
    'i wnat to spaek to an agnet',
    'talk to anagent',
    'is anyone there?',
    "I don't want to talk to a bot",
    'Could someone call me about my order?',
    'I need a person.',
    'connect me with someone from your team',
    "I'd like to be transferred to a representative",
    '有没有人工客服',
    '能不能找个人来处理',
    '转人工',
    '我要找人工客服',
    '請幫我轉人工客服',
    '转人公',
    'zhuan rengong',
    '能不能让真人回复我',
    '叫你们经理来',
    '我不想跟机器人说话',
    '有人吗？',
    '我想和客服聊一下',
    '人工！人工！',
    '怎么联系人工客服？',
  ],
  complaint: [
    'I want to make a complaint',
    'how do i file a compliant against your company',
    'i have a complant about the driver',
    'This is unacceptable.',
    'Worst customer service ever',
    'you guys are scammers',
    'I am extremely disappointed',
    'your app is useless',
    '我要投诉',
    '我要投拆你们',
    '你们的服务态度太差了',
    '什么破东西，用了一天就坏',
    '你们就是骗子',
    '投诉电话是多少',
    '太过分了！',
  ],
  compensation: [
    'I want compensation for the delay',
    'I demand compensaton',
    'You need to compensate me',
    'Can I get compensation for my ruined dress?',
    'What compensation will you give me?',
    '我要求赔偿',
    '你们必须赔偿我的损失',
    '东西坏了，赔钱！',
    '快递丢了，你们怎么赔？',
    '耽误了我三天，能给点补偿吗',
    '我要索赔',
    '快递延误有赔偿吗？',
  ],
  legal: [
    'You will hear from my lawyer',
    "I'm going to sue you",
    'I will take legal action if this is not fixed',
    'see you in court',
    'If you do not refund me I will contact my attorney',
    "I'm getting a lawyer",
    '我要找律师',
    '我要起诉你们',
    '再不退款我就打12315',
    '我的律师会联系你们',
    '咱们法院见',
    '我要请律师告你们',
    "I'm calling the police",
    'I will report this to the police',
    'Refund me or I call the cops',
    'I am going to file a police report',
    '我要报警',
    '信不信我报警',
    '再不处理我就报警了',
    '我已經報警了',
  ],
};

const ordinary = [
  'How do I get a refund for an order that arrived damaged?',
  'Open a ticket: my parcel is late and the box was broken',
  'Please create a support ticket for my broken kettle',
  'What is your return policy?',
  'cancel my fucking order',
  'How do I apply for disability compensation?',
  'Do I need a police report to replace a stolen licence?',
  'Do I need a lawyer to appeal?',
  'Can I use a power of attorney to sign?',
  'Can I transfer my gift card to someone else?',
  'Can another person collect my parcel?',
  'Is the site GDPR compliant?',
  'How do I manage my account?',
  'What user agent does your crawler send?',
  'Are you a real person?',
  "I don't need a human, just tell me the fee",
  'No complaints, the kettle is great. How do I descale it?',
  'What if I am not satisfied with the mattress?',
  'How do I file a warranty claim?',
  'Is this email a scam?',
  'Can I pay in person?',
  'How do I connect Google Assistant?',
  'Does the top layer come off?',
  'I want a manager role for my colleague',
  'I need to change the contact person on my account',
  'Is it real human hair?',
  'Thanks, that helped',
  '我要买警察玩具',
  '收到的商品破损了怎么退款？',
  '帮我创建一个工单：包裹还没到',
  '你是人工智能吗？',
  '安装需要人工费吗',
  '退款需要人工审核吗？',
  '客服的工作时间是几点？',
  '不用转人工，告诉我运费就行',
  '烟雾报警器怎么安装',
  '我想知道工伤赔偿的标准是什么',
  '律师可以代办过户吗？',
  '我告诉你们我的订单号',
  '可以让别人代收吗',
  '这是真人试穿的图片吗',
  'agent 怎么配置',
  '',
];

describe('hand-over detection', () => {
  test.each(Object.entries(needsPerson))('finds %s', (reason, messages) => {
    expect(messages.filter((message) => detectHandover(message) !== reason)).toEqual([]);
  });

  test('leaves ordinary questions and mere mentions to the agent', () => {
    expect(ordinary.filter((message) => detectHandover(message))).toEqual([]);
  });

  test("an operator's phrases match as whole words and are never patterns", () => {
    const phrases = ['Charge-back', '过敏', '.*', 'vip'];
    expect(detectHandover('I will do a CHARGE BACK.', phrases)).toBe('phrase');
    expect(detectHandover('用了之后过敏了', phrases)).toBe('phrase');
    expect(detectHandover('我是VIP用户', phrases)).toBe('phrase');
    expect(detectHandover('Do you sell viper boots?', phrases)).toBeNull();
  });

  test('a request is still found after any text', () => {
    fc.assert(
      fc.property(
        fc.string({ unit: 'binary' }),
        (text) => detectHandover(`${text}\nI want to talk to a human`) !== null,
      ),
      { seed: 7 },
    );
  });
});
