// The workload that every contender runs: prompts, tools and the expected answer.
import pg from 'pg';
import { z } from 'zod';

export const { DATABASE_URL, MODEL_URL } = process.env;
export const SYSTEM = 'You are a customer-support agent. Search the knowledge base before answering.';
export const QUESTION = 'How do I get a refund for an order that arrived damaged?';
export const TICKET_PREFIX = 'Open a ticket: ';

export const TOKENS = (
  'Sorry that your order arrived damaged. You can request a full refund within thirty days of delivery: ' +
  'open Orders, choose the item, select Report a problem and attach two photos [1]. We review most claims ' +
  'in one business day, and the money returns to your original payment method about five days later [1]. ' +
  'Items worth less than fifty dollars stay with you [1].'
).split(/(?= )/);
export const ANSWER = TOKENS.join('');

export const PASSAGE =
  `Refunds and damaged goods. Customers may request a refund within thirty days of the delivery date shown on the carrier's tracking page. To begin, sign in, open Orders, choose the affected item and select Report a problem. Claims for damage need two photographs: one of the product and one of the outer packaging with its label visible. Our warehouse team reviews most submissions in one business day, although holiday periods can add up to three more. Once approved, funds go back to the original payment method; cards usually settle in five working days, bank transfers in seven, and store credit appears immediately. Items worth less than fifty dollars do not have to be returned. For anything more expensive we email a prepaid label, which stays valid for two weeks and can be used at any partner drop-off point. Batteries, aerosols and broken glass must never be posted; an agent will explain safe local disposal instead. Gift recipients can ask for an exchange without notifying the buyer by quoting the number printed on the packing slip. Subscriptions are refunded pro rata from the day of cancellation, excluding setup fees. Marketplace purchases follow each seller's own policy, but we step in when a seller has not replied after forty-eight hours. Import duties are reclaimed from the customs authority, and we supply the paperwork on request. If a claim is declined, you may appeal once by replying to the decision with further evidence, and a senior specialist who was not involved will answer in a week or less.`.slice(
    0,
    1500,
  );

let pool;
/** The application's own pool, apart from any framework's. */
export const appDb = () => (pool ??= new pg.Pool({ connectionString: DATABASE_URL }));

export const TOOLS = {
  search_kb: {
    description: 'Search the knowledge base.',
    schema: z.object({ query: z.string() }),
    run: async () => PASSAGE,
  },
  create_support_ticket: {
    description: 'Create a support ticket.',
    schema: z.object({ subject: z.string() }),
    needsApproval: true,
    // Deliberately not idempotent: the fault tests count its rows.
    run: async ({ subject }) => {
      const { rows } = await appDb().query('insert into bench_tickets (subject) values ($1) returning id', [subject]);
      if (process.env.HANG_AFTER_TICKET) await new Promise(() => {}); // the driver sends SIGKILL here
      return `Created ticket ${rows[0].id}`;
    },
  },
};

export const mapTools = (fn) => Object.fromEntries(Object.entries(TOOLS).map(([name, t]) => [name, fn(t, name)]));
