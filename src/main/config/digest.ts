import { hash } from 'node:crypto'
import { canonicalJson } from '../../shared/json.ts'

export function digest(value: unknown): string {
  return hash('sha256', canonicalJson(value), 'base64url')
}
