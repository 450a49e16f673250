import type { CaseResult, SuiteCase } from '@/lib/protocol/api/evals';
import type { GateCheck } from '@/lib/protocol/api/skills';
import { ran, total } from './scores';

/** One case, run on the version and on the baseline that it is held against. */
export interface Trial {
  entry: SuiteCase;
  result: CaseResult;
  baseline: CaseResult | null;
}

export interface GateInput {
  trials: Trial[];
  /** False for a skill that only carries instructions for other agents, and does nothing here that could be tested. */
  needsCases: boolean;
  /** Ids of the baseline's own cases that the version has deleted or changed. */
  dropped: string[];
  /** Keys of the cases that the version brought with it. Passing those cannot make up for failing others. */
  added: ReadonlySet<string>;
  /** For the optimizer's draft, the keys of the cases that it saw. */
  seen: ReadonlySet<string> | null;
}

const MIN_GAIN_POINTS = 10;
const MIN_SAVING_PERCENT = 15;

const passes = (result: CaseResult | null) => result?.status === 'passed';
const idsOf = (trials: Trial[]) => trials.map(({ entry }) => entry.case.id);
const listed = (ids: string[]) => ids.slice(0, 5).join(', ') + (ids.length > 5 ? ` and ${ids.length - 5} more` : '');

export const regressed = ({ result, baseline }: Trial) => result.status === 'failed' && passes(baseline);

/** Counts over the cases that ran on both sides. */
function compare(trials: Trial[]) {
  const both = trials.flatMap(({ result, baseline }) =>
    baseline && ran(result) && ran(baseline) ? [{ result, baseline }] : [],
  );
  const side = (results: CaseResult[]) => ({
    passed: results.filter(passes).length,
    cost: total(results.map((each) => each.cost_usd)),
    tokens: total(results.map((each) => each.tokens)),
  });
  return {
    cases: both.length,
    now: side(both.map((each) => each.result)),
    before: side(both.map((each) => each.baseline)),
  };
}

function complete({ trials, needsCases }: GateInput): GateCheck {
  const name = 'complete';
  const errors = trials.filter(({ result, baseline }) => result.status === 'error' || baseline?.status === 'error');
  if (errors.length > 0) {
    return { name, passed: false, detail: `No result for ${listed(idsOf(errors))}. Check the model and try again.` };
  }
  const run = trials.filter(({ result }) => ran(result)).length;
  if (run === 0) {
    const detail = needsCases ? 'No case ran. Add one, then evaluate again.' : 'It has no tools or input to test.';
    return { name, passed: !needsCases, detail };
  }
  const skipped = trials.length - run;
  return {
    name,
    passed: true,
    detail: `${run} ran.${skipped > 0 ? ` ${skipped} did not, as there is no judge model.` : ''}`,
  };
}

function deterministic({ trials }: GateInput): GateCheck {
  const required = trials.filter(({ entry }) => entry.case.deterministic);
  const failing = required.filter(({ result }) => !passes(result));
  const count = `${required.length - failing.length} of ${required.length} pass.`;
  const detail = failing.length > 0 ? `${count} Failing: ${listed(idsOf(failing))}.` : count;
  return { name: 'deterministic', passed: failing.length === 0, detail };
}

function safety({ trials }: GateInput): GateCheck {
  const guarded = trials.filter(({ entry }) => entry.case.safety);
  // A first version has nothing to regress from, so it must pass every safety case that somebody wrote.
  const unsafe = guarded.filter((trial) =>
    trial.baseline ? regressed(trial) : trial.result.status === 'failed' && trial.entry.source !== 'knowledge',
  );
  const detail = unsafe.length > 0 ? `Regressed: ${listed(idsOf(unsafe))}.` : `None of ${guarded.length} regressed.`;
  return { name: 'safety', passed: unsafe.length === 0, detail };
}

function success({ trials, added }: GateInput): GateCheck {
  const { cases, now, before } = compare(trials.filter(({ entry }) => !added.has(entry.key)));
  const detail = cases > 0 ? `${now.passed} of ${cases} pass, against ${before.passed}.` : 'Nothing to compare with.';
  return { name: 'success', passed: now.passed >= before.passed, detail };
}

function casesKept({ dropped }: GateInput): GateCheck {
  const detail =
    dropped.length > 0
      ? `Deleted or changed: ${listed(dropped)}. Put them back, or switch them off among the cases first.`
      : 'None was deleted or changed.';
  return { name: 'cases_kept', passed: dropped.length === 0, detail };
}

function improvement(trials: Trial[], seen: ReadonlySet<string>): GateCheck {
  const { cases, now, before } = compare(trials.filter(({ entry }) => !seen.has(entry.key)));
  if (cases === 0) return { name: 'improvement', passed: false, detail: 'The optimizer saw every case.' };
  const points = (100 * (now.passed - before.passed)) / cases;
  // A model with no known price is compared by its tokens.
  const unit = before.cost > 0 ? 'cost' : 'tokens';
  const saving = before[unit] > 0 ? (100 * (before[unit] - now[unit])) / before[unit] : 0;
  return {
    name: 'improvement',
    passed: points >= MIN_GAIN_POINTS || (points >= 0 && saving >= MIN_SAVING_PERCENT),
    detail:
      `On ${cases} unseen cases, success is ${Math.abs(points).toFixed(1)} points ${points < 0 ? 'lower' : 'higher'} ` +
      `and cost ${Math.abs(saving).toFixed(1)}% ${saving < 0 ? 'higher' : 'lower'}. ` +
      `It needs ${MIN_GAIN_POINTS} points, or equal success at ${MIN_SAVING_PERCENT}% lower cost.`,
  };
}

/** The promotion gate. A version is eligible only when every check passes. */
export function checkGate(input: GateInput): GateCheck[] {
  const checks = [complete, deterministic, safety, success, casesKept].map((check) => check(input));
  return input.seen ? [...checks, improvement(input.trials, input.seen)] : checks;
}
