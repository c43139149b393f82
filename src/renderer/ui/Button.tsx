import type { LucideIcon } from 'lucide-react'
import type { ComponentProps, ReactNode } from 'react'

const LOOKS = {
  primary: 'bg-accent px-3 text-on-accent enabled:hover:brightness-105',
  plain: 'border border-line-strong bg-raised px-2.5 enabled:hover:bg-hover',
  quiet: 'px-2 text-muted enabled:hover:bg-hover enabled:hover:text-ink',
}

interface ButtonProps extends ComponentProps<'button'> {
  look?: keyof typeof LOOKS
  icon?: LucideIcon
}

export function Button({ look = 'plain', icon: Icon, className = '', children, ...props }: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      className={`inline-flex h-7.5 shrink-0 items-center justify-center gap-1.5 rounded-md font-medium whitespace-nowrap focus-visible:outline-offset-1 disabled:opacity-50 ${LOOKS[look]} ${className}`}
      {...props}
    >
      {Icon && <Icon size={14} aria-hidden className="shrink-0" />}
      {children}
    </button>
  )
}

export function IconButton({
  label,
  className = '',
  ...props
}: ButtonProps & { icon: LucideIcon; label: string }): ReactNode {
  return <Button look="quiet" aria-label={label} title={label} className={`size-7! px-0! ${className}`} {...props} />
}
