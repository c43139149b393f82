import { type ReactNode, useEffect, useRef } from 'react'
import type { BundlePreview } from '../../shared/bundles.ts'
import { count, formatBytes, shorten } from '../../shared/text.ts'
import { Banner } from '../ui/Banner.tsx'
import { Exact } from '../ui/Exact.tsx'

/** A long claim must not push the command out of sight. */
const Claim = ({ text, length = 200 }: { text: string; length?: number }): ReactNode => (
  <Exact text={shorten(text.replaceAll(/[ \t\r\n]+/g, ' '), length)} />
)

/** What a bundle says of itself, and what installing it would mean here. */
export function BundleFacts({ bundle }: { bundle: BundlePreview }): ReactNode {
  const { title, version, description, author, tools, size, files, lacks, replaces, name } = bundle
  const heading = useRef<HTMLHeadingElement>(null)
  // A dialog starts in its first field. That would scroll past all this, and let a stray Enter install the bundle.
  useEffect(() => heading.current?.focus(), [])
  return (
    <>
      <div className="flex flex-col gap-1 wrap-anywhere">
        <h3 ref={heading} tabIndex={-1} className="scroll-mt-4 text-lg font-semibold outline-none">
          <Claim text={title} />{' '}
          <span className="text-sm font-normal text-muted">
            <Claim text={version} />
          </span>
        </h3>
        {description && (
          <p>
            <Claim text={description} length={500} />
          </p>
        )}
        <p className="text-xs text-muted">
          By <Claim text={[author.name, author.email, author.url].filter(Boolean).join(' · ')} /> ·{' '}
          {count(files, 'file')}, {formatBytes(size)}
        </p>
      </div>
      <Banner tone="info">
        Gatehouse checks no signature, so the maker's name is only a claim. The bundle's program can do all that you can
        do on this computer.
      </Banner>
      {replaces && (
        <Banner tone={replaces.isNewer || replaces.author !== author.name ? 'attention' : 'info'}>
          This replaces {replaces.isNewer && 'the newer '}version <Claim text={replaces.version} /> by{' '}
          <Claim text={replaces.author} />, installed as "{name}". It gets that one's settings and secrets, and its
          tools ask again.
        </Banner>
      )}
      {lacks.map((lack) => (
        <Banner key={lack} tone="attention">
          {lack}
        </Banner>
      ))}
      <div className="flex flex-col gap-1">
        <h4 className="font-medium">Tools</h4>
        {tools.length === 0 ? (
          <p className="text-muted">It lists none. They appear once it has started.</p>
        ) : (
          <ul aria-label="Tools" tabIndex={0} className="max-h-36 divide-y overflow-auto rounded-md border">
            {tools.map((tool, index) => (
              <li key={index} className="flex flex-wrap items-baseline gap-x-3 px-2 py-1 wrap-anywhere">
                <span className="machine">
                  <Claim text={tool.name} />
                </span>
                <span className="text-xs text-muted">
                  <Claim text={tool.description ?? ''} />
                </span>
              </li>
            ))}
          </ul>
        )}
      </div>
    </>
  )
}
