import { useSyncExternalStore } from 'react';

const never = () => () => {};

/** False until the page's scripts run. Before that, what is typed is lost and a form would put its fields in the URL. */
export const useHydrated = () =>
  useSyncExternalStore(
    never,
    () => true,
    () => false,
  );
