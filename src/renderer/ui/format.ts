import type { JsonObject } from '../../shared/json.ts'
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

function* leavesOf(value: unknown): Generator<string, void> {
  if (typeof value !== 'object' || value === null) yield String(value)
  else for (const member of Object.values(value)) yield* leavesOf(member)
}

/** Paths differ at their ends, which a short line would cut off. */
function endOfPath(text: string): string {
  const isLongPath = text.length > 30 && /^(~|[a-z]:)?[\\/][\w.].{0,1000}$/i.test(text)
  const steps = isLongPath ? text.split(/(?=[\\/].)/) : []
  return steps.length > 3 ? `…${steps.slice(-2).join('')}` : text
}

/** A text on one short line. */
export function previewOf(text: string): string {
  return shorten(text.slice(0, 200).replaceAll(/\s+/g, ' ').trim(), 80)
}

/** The first values among a call's arguments, for its row. */
export function previewOfArguments(args: JsonObject): string {
  return shorten(leavesOf(args).take(8).map(endOfPath).map(previewOf).toArray().join(', '), 160)
}
