import { type ReactNode, useState } from 'react'
import { Button } from './Button.tsx'

const PAGE = 100

/** The start of a list that may be long, and the button that shows more of it. */
export function usePaged<Item>(items: Item[]): { shown: Item[]; showMore: ReactNode } {
  const [limit, setLimit] = useState(PAGE)
  return {
    shown: items.slice(0, limit),
    showMore: items.length > limit && (
      <Button look="quiet" onClick={() => setLimit(limit + PAGE)}>
        Show more
      </Button>
    ),
  }
}
