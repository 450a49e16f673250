import type { Call, Evidence } from './evidence';
import type { Reference } from './facts';
import { type Report, reportsIn } from './reports';

const ENDINGS: Record<Call['status'], string> = {
  completed: 'completed for something else',
  failed: 'failed',
  denied: 'was not approved',
  skipped: 'was not run',
  unknown: 'has an unknown outcome',
};

/** "I submitted a request, but staff declined it" is the truth about a rejected call. */
const ONLY_ASKED = /submitted|requested|提交/i;
const TURNED_DOWN = /declined|rejected|denied|(?:not|n't) approve|拒绝|未.{0,2}(?:批准|通过)/i;

/** Says what is wrong when a sentence reports an action that no tool completed. */
export function checkActions(words: string, references: Reference[], evidence: Evidence): string | undefined {
  for (const report of reportsIn(words)) {
    const ids = references.filter(({ kind, text }) => kind === 'id' && report.text.includes(text));
    const concerns = (call: Call) => ids.length === 0 || ids.some((id) => mentions(call, id));
    const attempts = evidence.calls.filter((call) => call.status !== 'skipped' && performs(call, report));
    const relevant = attempts.filter(concerns);
    // An earlier success does not cover the attempt that has just been refused.
    const latest = relevant.at(-1);
    if (latest?.status === 'completed') continue;
    if (!latest && !report.ownDeed && evidence.records.some((call) => concerns(call) && shows(call, report))) continue;
    if (latest?.status === 'denied' && ONLY_ASKED.test(report.text) && TURNED_DOWN.test(words)) continue;
    if (!latest && isQuotation(report, words, evidence)) continue;

    const attempt = latest ?? attempts.at(-1);
    const cause = attempt ? `the call to ${attempt.tool} ${ENDINGS[attempt.status]}` : 'no tool call has done that';
    return `You wrote "${report.text}", but ${cause}. Do not report an action that has not been completed.`;
  }
  return undefined;
}

function performs(call: Call, { action, detail }: Report): boolean {
  // A call that the policy denied never got far enough to say what it does.
  if (!call.writes && call.status !== 'denied') return false;
  if (detail && !detail.test(`${call.tool.replaceAll('_', ' ')} ${JSON.stringify(call.arguments)}`)) return false;
  if (action.tool.test(call.tool.replaceAll('_', ' '))) return true;
  return call.status === 'completed' && shows(call, { action });
}

function shows(call: Call, { action }: Pick<Report, 'action'>): boolean {
  return action.state.test(call.output.text) || (action.lookUp?.test(call.tool) ?? false);
}

function mentions(call: Call, id: Reference): boolean {
  if (call.status === 'completed' && call.output.hasReference(id)) return true;
  const input = JSON.stringify(call.arguments ?? '').toLowerCase();
  return id.readings.some((reading) => input.includes(reading));
}

/** A help article may well contain "Your password has been changed". Shown as a quotation, it reports nothing. */
function isQuotation(report: Report, words: string, evidence: Evidence): boolean {
  const text = report.text.replace(/^> ?|^["“「]|[.。]?["”」]?$/g, '');
  return /^>|["“”「]/.test(words) && evidence.passages.some((passage) => passage.text.includes(text));
}
