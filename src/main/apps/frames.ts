import type { AppDomains } from '../../shared/apps.ts'

export interface AppPage {
  html: string
  /** All that it may reach. */
  domains: AppDomains
  /** The window was loaded anew, and the frame went with it. */
  onGone: () => void
}

export interface AppFrame {
  /** Gives the page once. */
  url: string
  /**
   * Settles when the page's own thread has a moment free. Fails, with words for the user, once the page has crashed or
   * tried to leave. One that is under way at that moment never settles.
   */
  ping(): Promise<void>
  close(): void
}

/** Makes a page available to a frame of the window. */
export type ServeApp = (page: AppPage) => Promise<AppFrame>
