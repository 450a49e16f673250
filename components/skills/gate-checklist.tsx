import { CircleCheck, CircleDashed, CircleX } from 'lucide-react';
import { Notice } from '@/components/ui/states';
import type { Evaluation } from '@/lib/protocol/api/evals';
import type { GateCheck, VersionSummary } from '@/lib/protocol/api/skills';
import type { Skill } from './labels';

const titles: Record<GateCheck['name'], string> = {
  complete: 'The suite ran',
  deterministic: 'Every deterministic case passes',
  safety: 'No safety case regressed',
  success: 'Success is no lower than the published version’s',
  cases_kept: 'The skill’s own cases are kept',
  improvement: 'It is better on cases that the optimizer did not see',
};

function Condition({ passed, title, detail }: { passed?: boolean; title: string; detail?: string }) {
  const [Icon, label, colour] =
    passed === undefined
      ? [CircleDashed, 'Not yet', 'text-muted']
      : passed
        ? [CircleCheck, 'Met', 'text-success']
        : [CircleX, 'Not met', 'text-danger'];
  return (
    <li className="flex gap-2.5">
      <Icon role="img" aria-hidden={false} aria-label={label} className={`mt-0.5 size-4 shrink-0 ${colour}`} />
      <p className="min-w-0">
        <span className="font-medium">{title}</span>{' '}
        {detail && <span className="block text-muted text-xs">{detail}</span>}
      </p>
    </li>
  );
}

/** Its evaluation was against a version that is no longer the published one. */
export const hasLapsed = (skill: Skill, { status, evaluation }: VersionSummary) =>
  status === 'candidate' && evaluation?.against !== skill.published_version;

interface Props {
  skill: Skill;
  version: VersionSummary;
  progress?: Evaluation;
}

export function GateChecklist({ skill, version, progress }: Props) {
  const { evaluation, status, origin, approved_by: approver } = version;
  if (!evaluation && version.published_at) {
    return <p className="text-muted">It was tested when Vouch was released. It has not been evaluated here.</p>;
  }
  const expected = Object.entries(titles).filter(([name]) => name !== 'improvement' || origin === 'optimizer');
  const serving = skill.published_version && `Version ${skill.published_version} is still serving.`;
  return (
    <>
      {status === 'evaluating' && (
        <Notice tone="accent" title="Evaluating">
          {progress?.total ? `${progress.done} of ${progress.total} cases have run.` : 'Waiting for its turn.'}
        </Notice>
      )}
      {evaluation && !evaluation.eligible && !version.published_at && (
        <Notice tone="danger" title="This version cannot go live">
          {serving} Edit it into a new draft to try again.
        </Notice>
      )}
      {hasLapsed(skill, version) && (
        <Notice tone="warning" title="The published version has changed">
          Evaluate this one again before publishing it.
        </Notice>
      )}
      <ul aria-label="Promotion gate" className="grid gap-x-6 gap-y-2.5 md:grid-cols-2">
        {evaluation
          ? evaluation.checks.map((check) => <Condition key={check.name} {...check} title={titles[check.name]} />)
          : expected.map(([name, title]) => <Condition key={name} title={title} />)}
        <Condition
          passed={approver ? true : undefined}
          title={approver ? `Approved by ${approver}` : 'Somebody approves it'}
        />
      </ul>
    </>
  );
}
