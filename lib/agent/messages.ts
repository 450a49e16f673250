import type { Language } from '@/lib/protocol/run';

/** What code says to a customer when the model does not get to. */
export const fixedMessages = {
  en: {
    refusal: "I couldn't find that in our help centre, and I don't want to guess. Would you like to talk to a person?",
    failure: "Sorry, I couldn't finish that.",
    unknown: "I couldn't confirm whether that went through, so I won't try it again.",
    rejected: 'Our team reviewed this request and did not approve it, so it has not been carried out.',
    expired: 'Nobody on our team could review this request in time, so it has not been carried out.',
    waiting: 'This request is waiting for approval from our team.',
  },
  zh: {
    refusal: '我在帮助中心没有找到相关内容，也不想凭猜测回答。需要为您转接人工客服吗？',
    failure: '抱歉，我没能完成这次处理。',
    unknown: '我无法确认这项操作是否已经完成，因此不会再次尝试。',
    rejected: '我们的团队审核后未批准此请求，因此没有执行。',
    expired: '我们的团队未能及时审核此请求，因此没有执行。',
    waiting: '此请求正在等待我们的团队审批。',
  },
} satisfies Record<Language, Record<string, string>>;

/** The language of a message. One with no words, such as an order number, keeps the conversation's. */
export function languageOf(message: string, previous: Language = 'en'): Language {
  const characters = message.match(/\p{Script=Han}/gu)?.length ?? 0;
  const words = message.match(/(?<![\w@.-])[a-z']{2,}(?![\w@-])/gi)?.length ?? 0;
  if (characters === 0 && words === 0) return previous;
  return characters >= words ? 'zh' : 'en';
}
