import { useEffect } from 'react';

/** While there are unsaved changes, asks before the tab closes or a link leads away from them. */
export function useLeaveWarning(unsaved: boolean) {
  useEffect(() => {
    if (!unsaved) return;
    const leaving = new AbortController();
    const { signal } = leaving;
    function ask(event: MouseEvent) {
      const follows = (event.target as Element).closest('a[href]:not([target])') && !event.ctrlKey && !event.metaKey;
      if (follows && !confirm('Leave this page, and lose the changes that you have not saved?')) event.preventDefault();
    }
    addEventListener('click', ask, { signal, capture: true });
    addEventListener('beforeunload', (event) => event.preventDefault(), { signal });
    return () => leaving.abort();
  }, [unsaved]);
}
