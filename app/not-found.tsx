import { DeadEnd } from '@/components/shell/dead-end';

export default function NotFound() {
  return (
    <DeadEnd title="There is no page here" text="The address may be mistyped, or the page may have been removed.">
      <a className="link" href="/">
        Open the chat
      </a>
      <a className="link" href="/console">
        Open the console
      </a>
    </DeadEnd>
  );
}
