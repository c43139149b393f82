import { Plus } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { ListedRule } from '../../shared/rules.ts'
import { Button } from '../ui/Button.tsx'
import { PageBody, PageHeader, Tabs } from '../ui/Page.tsx'
import { RecordList } from './RecordList.tsx'
import { RuleDialog } from './RuleDialog.tsx'
import { RuleList } from './RuleList.tsx'

const TABS = ['Rules', 'Record'] as const

export function ApprovalsPage(): ReactNode {
  const [tab, setTab] = useState<(typeof TABS)[number]>('Rules')
  const [editing, setEditing] = useState<ListedRule | 'new'>()
  return (
    <>
      <PageHeader title="Approvals">
        <Button icon={Plus} onClick={() => setEditing('new')}>
          New rule
        </Button>
      </PageHeader>
      <PageBody>
        <Tabs label="Approvals" names={TABS} selected={tab} onSelect={setTab}>
          {tab === 'Rules' ? <RuleList onEdit={setEditing} /> : <RecordList />}
        </Tabs>
      </PageBody>
      {editing && (
        <RuleDialog existing={editing === 'new' ? undefined : editing} onClose={() => setEditing(undefined)} />
      )}
    </>
  )
}
