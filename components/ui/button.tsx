import { LoaderCircle, type LucideIcon } from 'lucide-react';
import Link from 'next/link';
import type { ComponentProps, MouseEvent } from 'react';
import { cn } from './cn';

const variants = {
  primary: 'bg-accent text-accent-foreground shadow-card hover:bg-accent/90',
  secondary: 'border bg-surface shadow-card hover:bg-subtle',
  ghost: 'text-muted hover:bg-subtle hover:text-foreground aria-pressed:bg-subtle aria-pressed:text-foreground',
  danger: 'border border-danger/30 bg-surface text-danger shadow-card hover:bg-danger-soft',
};
const sizes = { sm: 'h-7 px-2.5 text-xs', md: 'h-8 px-3 text-sm' };

interface Look {
  /** At most one `primary` in a view. */
  variant?: keyof typeof variants;
  size?: keyof typeof sizes;
  /** With an icon and no children the button is square, and needs an `aria-label`. */
  icon?: LucideIcon;
}

function classes({ variant = 'secondary', size = 'md' }: Look, square: boolean, className?: string) {
  return cn(
    'inline-flex shrink-0 items-center justify-center gap-1.5 whitespace-nowrap rounded-md font-medium',
    'transition-colors disabled:pointer-events-none disabled:opacity-50 [&_svg]:size-3.5 [&_svg]:shrink-0',
    variants[variant],
    sizes[size],
    square && 'aspect-square px-0 [&_svg]:size-4',
    className,
  );
}

type ButtonProps = ComponentProps<'button'> & Look & { loading?: boolean };

/** By the second click of a double click, the next step or the next record's button can be under the pointer. */
function dropSecondClick(event: MouseEvent) {
  if (event.detail < 2) return;
  event.preventDefault();
  event.stopPropagation();
}

/**
 * `type` defaults to `button`. One that writes is given `loading`: it then shows a spinner and cannot be pressed while
 * that is true, and takes a double click as one.
 */
export function Button({ variant, size, icon: Icon, loading, disabled, className, children, ...rest }: ButtonProps) {
  return (
    <button
      type="button"
      title={children ? undefined : rest['aria-label']}
      onClickCapture={loading === undefined ? undefined : dropSecondClick}
      {...rest}
      disabled={disabled || loading}
      className={classes({ variant, size }, !children, className)}
    >
      {loading ? <LoaderCircle className="animate-spin" /> : Icon && <Icon />}
      {children}
    </button>
  );
}

type ButtonLinkProps = ComponentProps<'a'> & Look & { href: string };

/** A link that looks like a button. Addresses under /api, such as downloads, bypass the client router. */
export function ButtonLink({ variant, size, icon: Icon, className, children, ...rest }: ButtonLinkProps) {
  const Anchor = rest.href.startsWith('/api/') ? 'a' : Link;
  return (
    <Anchor {...rest} className={classes({ variant, size }, !children, className)}>
      {Icon && <Icon />}
      {children}
    </Anchor>
  );
}
