import { isObject, type JsonObject } from '../../../shared/json.ts'

/** The spellings of each setting across hosts. Ours comes first, and wins. */
export const SPELLINGS = {
  command: ['command', 'cmd'],
  args: ['args'],
  env: ['env', 'envs'],
  envFile: ['envFile'],
  cwd: ['cwd'],
  url: ['url', 'httpUrl', 'serverUrl', 'uri'],
  transport: ['transport', 'type', 'transportType'],
  headers: ['headers', 'http_headers'],
  oauth: ['oauth', 'auth'],
  plainHttpConsent: ['plainHttpConsent'],
  secret: ['secret'],
  bundle: ['bundle'],
  disabled: ['disabled'],
  enabled: ['enabled'],
  disabledTools: ['disabledTools', 'excludeTools', 'disabled_tools'],
  enabledTools: ['enabledTools', 'includeTools', 'enabled_tools'],
  startWithApp: ['startWithApp'],
  reviewResults: ['reviewResults'],
  startTimeoutSeconds: ['startTimeoutSeconds', 'startup_timeout_sec'],
  startTimeoutMilliseconds: ['startup_timeout_ms'],
  toolTimeoutSeconds: ['toolTimeoutSeconds', 'tool_timeout_sec'],
  timeout: ['timeout'],
  availableTools: ['available_tools'],
  forwardedVariables: ['env_vars'],
  secretVariables: ['env_keys'],
  headerVariables: ['env_http_headers'],
  bearerVariable: ['bearer_token_env_var'],
}

export type Setting = keyof typeof SPELLINGS

export function looksLikeServer(value: unknown): value is JsonObject {
  if (!isObject(value)) return false
  const nested = isObject(value.transport) ? value.transport : {}
  const isGiven = (item: unknown): boolean =>
    typeof item === 'string' || Array.isArray(item) || (isObject(item) && typeof item.path === 'string')
  return [...SPELLINGS.command, ...SPELLINGS.url].some((key) => isGiven(value[key] ?? nested[key]))
}
