/** Gives a function that starts each write once the one before it has settled, so that they arrive in order. */
export function createQueue() {
  let last: Promise<unknown> = Promise.resolve();
  return <Result>(write: () => Promise<Result>): Promise<Result> => {
    const result = last.then(write);
    last = result.catch(() => undefined);
    return result;
  };
}

export type Queue = ReturnType<typeof createQueue>;
