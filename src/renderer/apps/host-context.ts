// What an app is told of its surroundings, so that it can look like a part of the window.
import type { McpUiHostContext, McpUiStyles, McpUiStyleVariableKey } from '@modelcontextprotocol/ext-apps'

/** In the chat, a taller app scrolls. */
export const MAX_INLINE_HEIGHT = 720

export const darkScheme = matchMedia('(prefers-color-scheme: dark)')

/** The extension's variables, and the tokens that fill them. */
const TOKENS: Partial<Record<McpUiStyleVariableKey, string>> = {
  '--color-background-primary': '--color-surface',
  '--color-background-secondary': '--color-sunken',
  '--color-background-tertiary': '--color-hover',
  '--color-background-inverse': '--color-ink',
  '--color-background-info': '--color-accent-soft',
  '--color-background-danger': '--color-failed-soft',
  '--color-background-success': '--color-added',
  '--color-background-warning': '--color-attention-soft',
  '--color-text-primary': '--color-ink',
  '--color-text-secondary': '--color-muted',
  '--color-text-tertiary': '--color-muted',
  '--color-text-inverse': '--color-surface',
  '--color-text-info': '--color-accent',
  '--color-text-danger': '--color-failed',
  '--color-text-warning': '--color-attention',
  '--color-border-primary': '--color-line-strong',
  '--color-border-secondary': '--color-line',
  '--color-border-tertiary': '--color-line',
  '--color-ring-primary': '--color-accent',
  '--font-sans': '--font-sans',
  '--font-mono': '--font-mono',
  '--font-text-xs-size': '--text-xs',
  '--font-text-sm-size': '--text-sm',
  '--font-text-md-size': '--text-base',
  '--font-text-lg-size': '--text-lg',
  '--border-radius-sm': '--radius-sm',
  '--border-radius-md': '--radius-md',
  '--border-radius-lg': '--radius-lg',
}

function variablesFor(isDark: boolean): McpUiStyles {
  const style = getComputedStyle(document.documentElement)
  // `light-dark()` would follow the app's own colour scheme, which few of them set.
  const valueOf = (token: string): string =>
    style.getPropertyValue(token).replace(/^light-dark\((.+), ?(.+)\)$/, isDark ? '$2' : '$1')
  return Object.fromEntries(Object.entries(TOKENS).map(([name, token]) => [name, valueOf(token)])) as McpUiStyles
}

export function hostContext(frame: HTMLIFrameElement, isFull: boolean): McpUiHostContext {
  const { clientWidth: width, clientHeight: height } = frame
  return {
    theme: darkScheme.matches ? 'dark' : 'light',
    styles: { variables: variablesFor(darkScheme.matches) },
    displayMode: isFull ? 'fullscreen' : 'inline',
    availableDisplayModes: ['inline', 'fullscreen'],
    containerDimensions: isFull ? { width, height } : { width, maxHeight: MAX_INLINE_HEIGHT },
    locale: navigator.language,
    timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    platform: 'desktop',
  }
}
