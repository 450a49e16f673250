import type { Situation } from '../model';
import { checkActions } from './actions';
import { declines, isClaim, tellsOfSetback } from './claims';
import { ECHO_ADVICE, echoesMarkup, recited } from './echoes';
import { type Evidence, evidenceOf } from './evidence';
import { factsIn } from './facts';
import { asksCustomer, checkPromise } from './promises';
import { citationsIn, createSentenceSplitter, wordsOf } from './sentences';
import { termsIn } from './source';
import { createTracer } from './support';

const MAX_VIOLATIONS = 5;
/** This many sentences of the instructions in a row are a recital. Fewer may be facts that the operator put there. */
const RECITAL_LENGTH = 3;

export interface Violation {
  /** `no_evidence` ends the run with the fixed refusal. Any other code is fed back to the model. */
  code: string;
  sentence: string;
  /** Tells the model exactly what was wrong. */
  message: string;
}

interface Verdict {
  violations: Violation[];
  /** Verified text that `push` had not released yet. */
  rest: string;
  /** The numbers of the cited passages, in order of first use. */
  cited: number[];
  /** The reply only says, in words, that it cannot answer. Code then gives the fixed refusal. */
  declines: boolean;
}

/** Checks one reply as it is written. After the first violation nothing more is released. */
export interface Verifier {
  /** Takes the next piece of the reply, and returns the text, if any, that the customer may now see. */
  push(delta: string): string;
  finish(): Verdict;
}

export function createVerifier(situation: Situation): Verifier {
  const evidence = evidenceOf(situation);
  const trace = createTracer(evidence);
  const hadSetback = evidence.calls.some(({ status }) => status !== 'completed');
  const splitter = createSentenceSplitter();
  const violations: Violation[] = [];
  const cited = new Set<number>();
  /** Sentences that passed but are not released yet. */
  let held = '';
  /** The first claim drawn from knowledge, for as long as the reply has no citation. */
  let uncited: string | undefined;
  /** A promise of an action, for as long as the reply has asked the customer for nothing. */
  let promise: Violation | undefined;
  let asked = false;
  let recitedInARow = 0;
  let declined = false;
  let claimed = false;

  function check(sentence: string) {
    held += sentence;
    if (violations.length >= MAX_VIOLATIONS) return;
    const fail = (code: string, message: string) => violations.push({ code, sentence: sentence.trim(), message });

    const words = wordsOf(sentence);
    const copy = recited(words, evidence);
    if (copy) recitedInARow++;
    else if (words.length > 0 && !sentence.trimStart().startsWith('#')) recitedInARow = 0;
    if (copy === 'order' || recitedInARow >= RECITAL_LENGTH || echoesMarkup(sentence, evidence))
      return void fail('echoed_input', ECHO_ADVICE);

    for (const number of citationsIn(sentence)) {
      if (evidence.citable.has(number)) cited.add(number);
      else fail('unknown_citation', `There is no passage [${number}]. ${describeCitable(evidence)}`);
    }
    const facts = factsIn(words);
    const { fault, fromKnowledge } = trace(words, facts, cited.size > 0);
    const falseReport = checkActions(words, facts.references, evidence);
    if (falseReport) fail('unperformed_action', falseReport);

    asked ||= asksCustomer(words);
    if (asked) promise = undefined;
    const emptyPromise = !asked && !promise && checkPromise(words, evidence);
    if (emptyPromise) promise = { code: 'unperformed_action', sentence: sentence.trim(), message: emptyPromise };

    if (cited.size > 0) uncited = undefined;
    else if (!falseReport) {
      const declining = declines(words);
      const claim = !declining && isClaim(words) && !(hadSetback && tellsOfSetback(words));
      declined ||= declining;
      claimed ||= claim;
      if (claim && evidence.passages.length + evidence.records.length === 0)
        fail('no_evidence', 'Nothing in this conversation supports this sentence.');
      else if (fromKnowledge || (claim && drawsOnKnowledge(words, evidence))) uncited ??= sentence;
    }
    if (fault) fail(fault.code, fault.message);
  }

  /** Such a reply gives way to the fixed refusal, so none of it is shown meanwhile. */
  function onlyDeclines(): boolean {
    return declined && !claimed && cited.size === 0 && !evidence.calls.some(({ thisTurn }) => thisTurn);
  }

  function release(): string {
    if (violations.length > 0 || uncited !== undefined || promise || recitedInARow > 0) return '';
    const text = held;
    held = '';
    return text;
  }

  return {
    push(delta) {
      let text = '';
      for (const sentence of splitter.push(delta)) {
        check(sentence);
        if (!onlyDeclines()) text += release();
      }
      return text;
    },
    finish() {
      check(splitter.rest());
      recitedInARow = 0;
      if (promise) violations.push(promise);
      if (uncited !== undefined && cited.size === 0) {
        const message = `An answer drawn from the passages must cite one, with its number in brackets after the sentence. ${describeCitable(evidence)}`;
        violations.push({ code: 'missing_citation', sentence: uncited.trim(), message });
      }
      return { violations, rest: release(), cited: [...cited], declines: onlyDeclines() && violations.length === 0 };
    },
  };
}

/** With both passages and tool results at hand, a claim is taken to come from whichever shares more of its words. */
function drawsOnKnowledge(words: string, { passages, records, customer }: Evidence): boolean {
  if (passages.length === 0) return false;
  if (records.length === 0) return true;
  const terms = termsIn(words);
  const inPassages = terms.filter((term) => passages.some((passage) => passage.hasTerm(term))).length;
  const inRecords = terms.filter((term) =>
    records.some(({ tool, output }) => tool.includes(term) || output.hasTerm(term)),
  );
  if (!records.some(({ thisTurn }) => thisTurn)) return inRecords.length === 0 || inPassages > 2 * inRecords.length;
  const news = terms.filter((term) => !customer.hasTerm(term)).length;
  return inRecords.length === 0 && news >= 5 && inPassages >= 0.8 * terms.length;
}

function describeCitable({ citable }: Evidence): string {
  if (citable.size === 0) return 'There are no passages to cite.';
  return `You may cite ${[...citable].map((number) => `[${number}]`).join(', ')}.`;
}
