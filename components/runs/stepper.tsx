import { ChevronLeft, ChevronRight } from 'lucide-react';
import { Button } from '@/components/ui/button';

interface StepperProps {
  step: number;
  count: number;
  onStep: (step: number) => void;
}

/** Winds the timeline back and forth, one event at a time. */
export function Stepper({ step, count, onStep }: StepperProps) {
  return (
    <div className="flex items-center gap-2 border-b px-4 py-2.5">
      <Button
        size="sm"
        icon={ChevronLeft}
        aria-label="Previous step"
        disabled={step <= 1}
        onClick={() => onStep(step - 1)}
      />
      <Button
        size="sm"
        icon={ChevronRight}
        aria-label="Next step"
        disabled={step >= count}
        onClick={() => onStep(step + 1)}
      />
      <input
        type="range"
        aria-label="Step"
        min={1}
        max={count}
        value={step}
        onChange={(event) => onStep(event.target.valueAsNumber)}
        className="mx-1 min-w-0 flex-1 accent-accent"
      />
      <span className="whitespace-nowrap text-muted text-xs tabular-nums">
        Step {step} of {count}
      </span>
    </div>
  );
}
