import { Button } from './button';
import { CodeBlock } from './code';
import { Actions } from './form';

/** The inside of a dialog that hands over a new secret: texts to copy, under their titles. */
export function ShownOnce({ texts, onDone }: { texts: Record<string, string>; onDone: () => void }) {
  return (
    <>
      {Object.entries(texts).map(([title, text]) => (
        <section key={title} aria-label={title} className="grid gap-1.5">
          <h3 className="font-medium">{title}</h3>
          <CodeBlock>{text}</CodeBlock>
        </section>
      ))}
      <Actions>
        <p className="mr-auto text-muted">Copy it now. It is not shown again.</p>
        <Button variant="primary" onClick={onDone}>
          Done
        </Button>
      </Actions>
    </>
  );
}
