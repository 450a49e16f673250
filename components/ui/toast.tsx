'use client';

import { CircleAlert, CircleCheck, X } from 'lucide-react';
import { Toast } from 'radix-ui';
import { useEffect, useState } from 'react';
import { Button } from './button';

interface Message {
  id: number;
  text: string;
  failed: boolean;
}

let show: ((message: Message) => void) | undefined;
let count = 0;

/** A passing message about something that the user just did. */
export const toast = {
  success: (text: string) => show?.({ id: ++count, text, failed: false }),
  error: (text: string) => show?.({ id: ++count, text, failed: true }),
};

/** Mounted once, by the console's shell. */
export function Toaster() {
  const [messages, setMessages] = useState<Message[]>([]);
  useEffect(() => {
    show = (message) => setMessages((shown) => [...shown.slice(-2), message]);
    return () => {
      show = undefined;
    };
  }, []);
  return (
    <Toast.Provider>
      {messages.map(({ id, text, failed }) => (
        <Toast.Root
          key={id}
          duration={failed ? 10_000 : 4000}
          onOpenChange={() => setMessages((shown) => shown.filter((message) => message.id !== id))}
          className="pointer-events-auto flex items-center gap-2.5 rounded-lg border bg-surface py-2 pr-2 pl-3 shadow-overlay"
        >
          {failed ? (
            <CircleAlert className="size-4 shrink-0 text-danger" />
          ) : (
            <CircleCheck className="size-4 shrink-0 text-success" />
          )}
          <Toast.Description className="wrap-anywhere flex-1">{text}</Toast.Description>
          <Toast.Close asChild>
            <Button variant="ghost" size="sm" icon={X} aria-label="Dismiss" />
          </Toast.Close>
        </Toast.Root>
      ))}
      <Toast.Viewport className="pointer-events-none fixed right-0 bottom-0 z-50 grid w-full max-w-sm gap-2 p-4 outline-none" />
    </Toast.Provider>
  );
}
