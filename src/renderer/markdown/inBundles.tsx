import type { ReactNode } from 'react'

const PARTS_PER_BUNDLE = 12

/** Wraps parts by the dozen. The browser spends a little on every part that it skips, but nothing on those inside one. */
export function inBundles(parts: ReactNode[], Bundle: 'div' | 'span'): ReactNode[] {
  const bundles = []
  for (let start = 0; start < parts.length; start += PARTS_PER_BUNDLE) {
    bundles.push(
      <Bundle key={start} className="markdown-part markdown-bundle">
        {parts.slice(start, start + PARTS_PER_BUNDLE)}
      </Bundle>,
    )
  }
  return bundles
}
