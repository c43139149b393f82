import { Files } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useQuery } from '../query.ts'
import { useApp } from '../state.ts'
import { Failure } from '../ui/Banner.tsx'
import { Empty, Loading } from '../ui/Empty.tsx'
import { usePaged } from '../ui/paged.tsx'
import { type Offer, OfferDialog } from './OfferDialog.tsx'

export function OfferList({ server, kind }: { server: string; kind: 'Resources' | 'Prompts' }): ReactNode {
  const { value, error } = useQuery('offers.list', { server }, 'offers')
  const chatId = useApp((state) => state.chat?.id ?? '')
  const [chosen, setChosen] = useState<Offer>()
  const rows: { offer: Offer; name: string; detail?: string }[] =
    kind === 'Prompts'
      ? (value?.prompts ?? []).map((prompt) => ({
          offer: { server, prompt },
          name: `/${prompt.name}`,
          detail: prompt.description,
        }))
      : (value?.resources ?? []).map((resource) => ({
          offer: { server, resource },
          name: resource.name,
          detail: resource.uri,
        }))
  const { shown, showMore } = usePaged(rows)
  if (!value) return error ? <Failure error={error} /> : <Loading />
  if (rows.length === 0) return <Empty icon={Files} title={`It offers no ${kind.toLowerCase()}`} />
  return (
    <>
      <ul aria-label={kind} className="-mx-1.5">
        {shown.map(({ offer, name, detail }, index) => (
          <li key={index}>
            <button
              type="button"
              onClick={() => setChosen(offer)}
              className="flex h-7.5 w-full items-center gap-3 rounded-md px-1.5 hover:bg-sunken"
            >
              <span className="max-w-1/2 shrink-0 truncate font-medium">{name}</span>
              <span className={`truncate text-muted ${kind === 'Resources' ? 'font-mono text-xs' : ''}`}>{detail}</span>
            </button>
          </li>
        ))}
      </ul>
      {showMore}
      {chosen && <OfferDialog offer={chosen} chatId={chatId} onClose={() => setChosen(undefined)} />}
    </>
  )
}
