import { ThumbsDown, ThumbsUp } from 'lucide-react';
import { useChatApi } from './chat-api';
import { IconButton } from './controls';
import type { TurnEntry } from './entries';
import { useWording } from './wording';

type Feedback = NonNullable<TurnEntry['feedback']>;

interface RatingProps {
  turn: TurnEntry;
  /** Only the latest answer asks whether the problem is solved. */
  latest: boolean;
  onChange: (feedback: Feedback | null) => void;
}

const reply = 'h-8 rounded-full px-2 font-medium text-foreground hover:bg-subtle';

export function Rating({ turn, latest, onChange }: RatingProps) {
  const api = useChatApi();
  const words = useWording();
  const given = turn.feedback ?? { helpful: null, resolved: null, comment: null };

  function give(change: Partial<Feedback>) {
    onChange({ ...given, ...change });
    api.giveFeedback({ params: { id: turn.id }, body: change }).catch(() => onChange(turn.feedback));
  }

  const thumb = (helpful: boolean) => ({
    'aria-pressed': given.helpful === helpful,
    onClick: () => give({ helpful: given.helpful === helpful ? null : helpful }),
  });

  return (
    <div className="-mt-2.5 flex flex-wrap items-center text-[13px] text-muted">
      <IconButton icon={ThumbsUp} label={words.helpful} {...thumb(true)} />
      <IconButton icon={ThumbsDown} label={words.unhelpful} {...thumb(false)} />
      {latest && <span className="mr-1 ml-2">{given.resolved === null ? words.didSolve : words.thanks}</span>}
      {latest && given.resolved === null && (
        <>
          <button type="button" className={reply} onClick={() => give({ resolved: true })}>
            {words.yes}
          </button>
          <button type="button" className={reply} onClick={() => give({ resolved: false })}>
            {words.no}
          </button>
        </>
      )}
    </div>
  );
}
