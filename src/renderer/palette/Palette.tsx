import { type ReactNode, useState } from 'react'
import { type Command, COMMANDS } from '../../shared/commands.ts'
import { openChat, runCommand } from '../commands.ts'
import { useQuery, useServers } from '../query.ts'
import { goTo } from '../state.ts'
import { type Choice, useChoices } from '../ui/Choices.tsx'
import { Status } from '../ui/Empty.tsx'
import { formatKeys } from '../ui/keys.ts'
import { Modal } from '../ui/Modal.tsx'

const MAX_CHATS = 20

export function Palette({ onClose }: { onClose: () => void }): ReactNode {
  const [query, setQuery] = useState('')
  const chats = useQuery('chats.list', { limit: MAX_CHATS, title: query.trim() }).value ?? []
  const servers = useServers()

  const all: Choice[] = [
    ...Object.entries(COMMANDS)
      .filter(([command]) => command !== 'palette')
      .map(([key, { label, keys }]) => ({
        key,
        label,
        detail: keys && formatKeys(keys),
        choose: () => runCommand(key as Command),
      })),
    ...servers.map(({ name }) => ({
      key: `server ${name}`,
      label: name,
      detail: 'Server',
      choose: () => goTo({ name: 'servers', server: name }),
    })),
    ...chats.map(({ id, title }) => ({
      key: id,
      label: title,
      detail: 'Chat',
      choose: () => openChat({ chatId: id }),
    })),
  ]
  const matches = all
    .filter(({ label }) => label.toLowerCase().includes(query.trim().toLowerCase()))
    .map((choice) => ({
      ...choice,
      choose() {
        onClose()
        // Once the palette has given the focus back, so that the command can take it.
        setTimeout(choice.choose)
      },
    }))
  const choices = useChoices('palette', 'Commands, servers and chats', matches)

  return (
    <Modal title="Command palette" onClose={onClose}>
      <input
        role="combobox"
        aria-expanded={matches.length > 0}
        aria-label="Command, server or chat"
        placeholder="Type a command, server or chat"
        value={query}
        onChange={(event) => setQuery(event.target.value)}
        onKeyDown={choices.onKeyDown}
        {...choices.inputProps}
        className="input text-base"
      />
      {choices.list || <Status>Nothing matches.</Status>}
    </Modal>
  )
}
