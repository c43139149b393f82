// The prompts that `/` offers and the resources that `@` does, in the message box.
import { type KeyboardEvent, type ReactNode, useEffect, useState } from 'react'
import type { Offers } from '../../shared/offers.ts'
import { mayRun } from '../../shared/servers.ts'
import { messageOf } from '../../shared/text.ts'
import { request } from '../bridge.ts'
import { type Offer, OfferDialog } from '../servers/OfferDialog.tsx'
import { useApp } from '../state.ts'
import { type Choice, useChoices } from '../ui/Choices.tsx'
import { setDraft } from './draft.ts'

const MAX_SHOWN = 50

/** By server: its offers, why they could not be had, or nothing while they load. */
type Listings = Record<string, Offers | string | undefined>

function useListings(kind: keyof Offers | undefined): Listings {
  const [listings, setListings] = useState<Listings>({})
  const revision = useApp((state) => state.revisions.offers)
  useEffect(() => {
    if (!kind) return undefined
    let isCurrent = true
    const note = (server: string, listing: Listings[string]): void => {
      if (isCurrent) setListings((all) => ({ ...all, [server]: listing }))
    }
    void request('servers.list').then(({ servers }) => {
      const names = servers.filter(({ offers, state }) => offers[kind] && mayRun(state)).map(({ name }) => name)
      if (isCurrent) setListings((all) => Object.fromEntries(names.map((name) => [name, all[name]])))
      for (const server of names)
        void request('offers.list', { server })
          .catch(messageOf)
          .then((listing) => note(server, listing))
    })
    return () => void (isCurrent = false)
  }, [kind, revision])
  return listings
}

interface Suggestions {
  view: ReactNode
  onKeyDown: (event: KeyboardEvent) => boolean
  inputProps: object
}

export function useSuggestions(chatId: string, text: string): Suggestions {
  const [dismissedAt, setDismissedAt] = useState<string>()
  const [chosen, setChosen] = useState<{ offer: Offer; textBefore: string }>()
  if (dismissedAt !== undefined && dismissedAt !== text) setDismissedAt(undefined)
  const typed = dismissedAt === text ? undefined : /^\/\S*$|(?<=^|\s)@\S*$/.exec(text.slice(-200))?.[0]
  const kind = typed === undefined ? undefined : typed.startsWith('/') ? 'prompts' : 'resources'
  const listings = Object.entries(useListings(kind))

  function toChoice(offer: Offer): Choice {
    const { name, description } = 'prompt' in offer ? offer.prompt : offer.resource
    const address = 'resource' in offer ? offer.resource.uri : undefined
    return {
      key: `${offer.server} ${address ?? name}`,
      label: 'prompt' in offer ? `/${name}` : name,
      detail: [offer.server, address ?? description].filter(Boolean).join(' · '),
      choose() {
        setDismissedAt(text)
        setChosen({ offer, textBefore: text.slice(0, -(typed?.length ?? 0)) })
      },
    }
  }

  const offers = listings.flatMap(([server, listing]): Offer[] => {
    if (!kind || typeof listing !== 'object') return []
    return kind === 'prompts'
      ? listing.prompts.map((prompt) => ({ server, prompt }))
      : listing.resources.map((resource) => ({ server, resource }))
  })
  const wanted = typed?.slice(1).toLowerCase() ?? ''
  const matches = offers.map(toChoice).filter(({ key, label }) => `${key} ${label}`.toLowerCase().includes(wanted))
  // A path or a person's name may occur within an offer by chance. Enter takes only one whose own name it begins.
  const isMeant = ({ key, label }: Choice): boolean =>
    [label.replace(/^\//, ''), key.split(/[ /]/).at(-1)].some((name) => name?.toLowerCase().startsWith(wanted))
  const shown = [...matches.filter(isMeant), ...matches.filter((choice) => !isMeant(choice))].slice(0, MAX_SHOWN)
  const choices = useChoices('suggestions', kind === 'prompts' ? 'Prompts' : 'Resources', shown, shown.some(isMeant))
  const notes = listings.flatMap(([server, listing]) =>
    typeof listing === 'object' ? [] : [`${server}: ${listing ?? 'loading…'}`],
  )
  if (matches.length > MAX_SHOWN) notes.push(`${matches.length - MAX_SHOWN} more. Type to narrow them down.`)
  if (matches.length === 0 && notes.length === 0 && wanted === '') notes.push(`No server offers ${kind}.`)

  return {
    inputProps: choices.inputProps,
    onKeyDown(event) {
      if (kind && event.key === 'Escape') setDismissedAt(text)
      return choices.onKeyDown(event)
    },
    view: (
      <>
        {kind && (matches.length > 0 || notes.length > 0) && (
          <div className="absolute inset-x-0 bottom-full z-10 mb-1 rounded-lg border bg-raised p-1 shadow-float">
            {choices.list}
            {notes.map((note) => (
              <p key={note} className="truncate px-2 py-1 text-xs text-muted">
                {note}
              </p>
            ))}
          </div>
        )}

        {chosen && (
          <OfferDialog
            offer={chosen.offer}
            chatId={chatId}
            onUse={() => setDraft({ text: chosen.textBefore })}
            onClose={() => setChosen(undefined)}
          />
        )}
      </>
    ),
  }
}
