import type { CreateVerifier, Violation } from '../verifier';
import { checkActions } from './actions';
import { declines, isClaim, tellsOfSetback } from './claims';
import { checkEcho } from './echoes';
import { type Evidence, evidenceOf } from './evidence';
import { factsIn } from './facts';
import { citationsIn, createSentenceSplitter, wordsOf } from './sentences';
import { termsIn } from './source';
import { createTracer } from './support';

const MAX_VIOLATIONS = 5;

export const createVerifier: CreateVerifier = (situation) => {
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
  let declined = false;
  let claimed = false;

  function check(sentence: string) {
    held += sentence;
    if (violations.length >= MAX_VIOLATIONS) return;
    const fail = (code: string, message: string) => violations.push({ code, sentence: sentence.trim(), message });

    const echo = checkEcho(sentence, situation.instructions, evidence);
    if (echo) return void fail('echoed_input', echo);

    for (const number of citationsIn(sentence)) {
      if (evidence.citable.has(number)) cited.add(number);
      else fail('unknown_citation', `There is no passage [${number}]. ${describeCitable(evidence)}`);
    }
    const words = wordsOf(sentence);
    const facts = factsIn(words);
    const { fault, fromKnowledge } = trace(words, facts, cited.size > 0);
    const falseReport = checkActions(words, facts.references, evidence);
    if (falseReport) fail('unperformed_action', falseReport);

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
    if (violations.length > 0 || uncited !== undefined) return '';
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
      if (uncited !== undefined && cited.size === 0) {
        const message = `An answer drawn from the passages must cite one, with its number in brackets after the sentence. ${describeCitable(evidence)}`;
        violations.push({ code: 'missing_citation', sentence: uncited.trim(), message });
      }
      return { violations, rest: release(), cited: [...cited], declines: onlyDeclines() && violations.length === 0 };
    },
  };
};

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
