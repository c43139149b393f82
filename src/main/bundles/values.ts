// The values of a bundle's settings: its defaults, and the checks on what the user entered.
import { join, sep } from 'node:path'
import type { BundleSetting, BundleValues } from '../../shared/bundles.ts'
import type { Manifest } from './manifest.ts'

export const VARIABLE = /\$\{([^{}]*)\}/g

/** The variables that a manifest may use anywhere. */
export function systemVariables(home: string): Map<string, string> {
  return new Map([
    ['HOME', home],
    ['DESKTOP', join(home, 'Desktop')],
    ['DOCUMENTS', join(home, 'Documents')],
    ['DOWNLOADS', join(home, 'Downloads')],
    ['pathSeparator', sep],
    ['/', sep],
  ])
}

export function defaultValues({ user_config: options = {} }: Manifest, home: string): BundleValues {
  const variables = systemVariables(home)
  const expand = (value: unknown): string =>
    String(value).replaceAll(VARIABLE, (all, name: string) => variables.get(name) ?? all)
  return Object.fromEntries(
    Object.entries(options).map(([key, { type, default: given = type === 'boolean' ? false : [] }]) => [
      key,
      // A default that still holds a variable would name something of the user's.
      [given]
        .flat()
        .map(expand)
        .filter((value) => !value.includes('${')),
    ]),
  )
}

export function valuesOf({ key, multiple }: BundleSetting, values: BundleValues): string[] {
  const given = Object.hasOwn(values, key) ? (values[key] ?? []) : []
  return given.filter((value) => value.trim() !== '').slice(0, multiple ? undefined : 1)
}

/** `kept` are references to stored secrets, which were checked when they were entered. */
export function checkValues(settings: BundleSetting[], values: BundleValues, kept: string[]): void {
  for (const setting of settings) {
    const { title, type, required, min = -Infinity, max = Infinity } = setting
    const given = valuesOf(setting, values)
    if (required && given.length === 0) throw new Error(`Enter a value for "${title}".`)
    const numbers = type === 'number' ? given.filter((value) => !kept.includes(value)).map(Number) : []
    if (!numbers.every(Number.isFinite)) throw new Error(`"${title}" must be a number.`)
    if (numbers.some((number) => number < min)) throw new Error(`"${title}" must be at least ${min}.`)
    if (numbers.some((number) => number > max)) throw new Error(`"${title}" must be at most ${max}.`)
  }
}
