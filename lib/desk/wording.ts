import type { Language } from '@/lib/protocol/run';

/** The desk's fixed sentences for customers. */
export const wording = {
  en: {
    passedOn: 'I have passed this conversation to our team, and a person will reply here.',
    nobodyThere: (back: string | null) =>
      [
        'I have passed this conversation to our team, but nobody is here right now.',
        back && `We are back on ${back}.`,
        'Leave your email address so that we can reach you, or come back to this chat later.',
      ]
        .filter(Boolean)
        .join(' '),
    team: 'Support',
    replySubject: 'A reply to your question',
    correctionSubject: 'A correction to an answer we gave you',
    expiredSubject: 'Your request was not carried out',
    expired: 'Nobody on our team reviewed your request in time, so it was not carried out. Please ask again.',
    footer: 'You get this email because this address was given in our support chat. To answer, open the chat again.',
  },
  zh: {
    passedOn: '已为您转接人工客服，客服会在这里回复您。',
    nobodyThere: (back: string | null) =>
      [
        '已将对话转给人工客服，但现在没有客服在线。',
        back && `我们将于${back} 恢复服务。`,
        '您可以留下邮箱以便我们联系您，也可以稍后回到这里查看。',
      ]
        .filter(Boolean)
        .join(''),
    team: '客服',
    replySubject: '客服回复了您的问题',
    correctionSubject: '对此前答复的更正',
    expiredSubject: '您的请求未能执行',
    expired: '客服未能及时审核您的请求，因此该请求没有执行。请重新提出。',
    footer: '您收到这封邮件，是因为在客服对话中留下了此邮箱。如需回复，请重新打开对话。',
  },
} satisfies Record<Language, unknown>;
