import type { Usage } from '../../shared/models.ts'
import { shorten } from '../../shared/text.ts'

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.max(1, Math.round(ms))} ms`
  return ms < 60_000
    ? `${(ms / 1000).toFixed(1)} s`
    : `${Math.floor(ms / 60_000)} min ${Math.floor((ms % 60_000) / 1000)} s`
}

/** Made on first use: the first format loads the locale's data, which a launch should not wait for. */
export function dateFormat(options: Intl.DateTimeFormatOptions): (at: number) => string {
  let format: Intl.DateTimeFormat | undefined
  return (at) => (format ??= new Intl.DateTimeFormat(undefined, options)).format(at)
}

export function formatTokens(tokens: number): string {
  if (tokens < 1000) return String(tokens)
  const [size, unit] = tokens < 999_950 ? [tokens / 1000, 'K'] : [tokens / 1e6, 'M']
  return `${Number(size.toFixed(1))}${unit}`
}

export function formatCost({ cost }: Usage): string {
  if (cost === null) return 'cost unknown'
  return cost > 0 && cost < 0.005 ? '<$0.01' : `$${cost.toFixed(2)}`
}

export function formatUsage(usage: Usage): string {
  const input = formatTokens(usage.input + usage.cacheRead + usage.cacheWrite)
  const cached = usage.cacheRead > 0 ? ` (${formatTokens(usage.cacheRead)} cached)` : ''
  return `${input} in${cached} · ${formatTokens(usage.output)} out · ${formatCost(usage)}`
}

/** `claude-sonnet-5-6` becomes `Sonnet 5.6`. Any other id stays as it is. */
export function modelLabel(id: string): string {
  const [, line, version] = /^claude-([a-z]+)-(\d(?:-\d)?)(?:-\d{8})?$/.exec(id) ?? []
  return line && version ? `${line.charAt(0).toUpperCase()}${line.slice(1)} ${version.replace('-', '.')}` : id
}

/** A value on one short line, such as a call's arguments in its row. */
export function previewOf(value: unknown): string {
  const members = typeof value === 'object' && value ? Object.values(value).slice(0, 8) : [value]
  const texts = members.map((member) => (typeof member === 'string' ? member : JSON.stringify(member)))
  return shorten(texts.map((text) => shorten(text.slice(0, 200).replaceAll(/\s+/g, ' ').trim(), 80)).join(', '), 160)
}
