import { expect, onTestFinished, test, vi } from 'vitest';
import { withDeadline } from '@/lib/platform/deadline';

test('a signal with a deadline aborts when the time is up, or with its parent', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const parent = new AbortController();
  const [short, long] = [withDeadline(parent.signal, 1000), withDeadline(parent.signal, 5000)];
  vi.advanceTimersByTime(1000);
  expect([short.reason.message, long.aborted]).toEqual(['It gave no answer within 1 seconds.', false]);
  parent.abort('stopped');
  expect(long.reason).toBe('stopped');
});
