import {
  auth,
  computeScopeUnion,
  discoverOAuthServerInfo,
  type FetchLike,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  RegistrationRejectedError,
} from '@modelcontextprotocol/client'
import { untilAborted } from '../../shared/abort.ts'
import { messageOf, shorten } from '../../shared/text.ts'
import { PLAIN_HTTP_REFUSAL, type RemoteLaunch } from '../config/launch.ts'
import type { SignInNeeded } from './link.ts'
import { checkSignInAddress } from './oauth-addresses.ts'
import { reach } from './reach.ts'
import type { Credentials, SignInStore } from './sign-ins.ts'

export interface OAuthOptions {
  fetch: typeof globalThis.fetch
  openBrowser: (url: string) => Promise<void>
  store: SignInStore
}

type Challenge = SignInNeeded['challenge']

export interface OAuth {
  token(): string | undefined
  /** Replaces a token that was refused, without the user. Gives whether there is a newer one. */
  refresh(refused: string | undefined, challenge: Challenge): Promise<boolean>
  /** Throws where the server offers no sign-in that can be trusted. */
  checkOffered(challenge: Challenge): Promise<void>
  signIn(challenge: Challenge, signal: AbortSignal): Promise<void>
}

const BROWSER_WAIT_MS = 5 * 60_000
const REQUEST_WAIT_MS = 30_000
const NO_SIGN_IN =
  'It wants authorization (HTTP 401), but publishes no OAuth metadata. If you have a token, add it as an Authorization header.'
const NO_CLIENT =
  'Gatehouse could not register itself there. Edit the server, and enter an OAuth client ID from its provider.'
const NOT_FINISHED = 'The sign-in was not finished in the browser. If its tab was closed, sign in again.'

/** By refresh token, which may work only once: one refresh serves every call and connection that was refused. */
const refreshes = new Map<string, Promise<unknown>>()

function checkDiscovery({ authorizationServerMetadata: metadata }: OAuthDiscoveryState): void {
  if (!metadata) throw new Error(NO_SIGN_IN)
  if (!metadata.code_challenge_methods_supported?.includes('S256')) {
    throw new Error('Its sign-in does not support PKCE with S256, without which it is not safe.')
  }
}

export function createOAuth(launch: RemoteLaunch, { fetch, openBrowser, store }: OAuthOptions): OAuth {
  const serverUrl = launch.url
  const { clientId, clientSecret, clientMetadataUrl, callbackPort } = launch.oauth ?? {}
  const saved = (): Credentials => store.get(serverUrl.href)
  const save = (change: Credentials): void => store.set(serverUrl.href, { ...saved(), ...change })
  const token = (): string | undefined => (launch.maySendSecrets ? saved().tokens?.access_token : undefined)

  const fetchFn: FetchLike = async (target, init) => {
    try {
      await checkSignInAddress(new URL(target), launch)
      return await reach(fetch, new URL(target), { ...init, signal: AbortSignal.timeout(REQUEST_WAIT_MS) })
    } catch (error) {
      // Discovery takes any other kind of error to mean that there is no metadata.
      throw new TypeError(messageOf(error))
    }
  }

  /** A provider for one run of the flow. Discovery is not kept longer, so a server can move to another issuer. */
  function providerFor(redirectUrl: string): OAuthClientProvider {
    let verifier = ''
    let discovery: OAuthDiscoveryState | undefined
    return {
      redirectUrl,
      clientMetadataUrl,
      clientMetadata: {
        client_name: 'Gatehouse',
        redirect_uris: [redirectUrl],
        grant_types: ['authorization_code', 'refresh_token'],
        response_types: ['code'],
        token_endpoint_auth_method: clientSecret ? undefined : 'none',
      },
      sdkLogger: {},
      clientInformation(context) {
        const { client } = saved()
        if (!clientId) return client
        // A pre-registered client, and with it its secret, stays with the issuer that it was first used with.
        const issuer = client?.client_id === clientId ? client.issuer : undefined
        if (issuer && context && issuer !== context.issuer) {
          throw new Error(
            `Its sign-in has moved from ${issuer} to ${context.issuer}. Enter a client that is registered there, or sign out first.`,
          )
        }
        return { client_id: clientId, client_secret: clientSecret, issuer }
      },
      tokens: () => saved().tokens,
      saveTokens: (tokens) => save({ tokens }),
      invalidateCredentials(scope) {
        if (scope === 'all' || scope === 'tokens') save({ tokens: undefined })
        if ((scope === 'all' || scope === 'client') && !clientId) save({ client: undefined })
      },
      saveCodeVerifier: (value) => void (verifier = value),
      codeVerifier: () => verifier,
      discoveryState: () => discovery,
      saveDiscoveryState(state) {
        checkDiscovery(state)
        discovery = state
      },
      redirectToAuthorization: () => {},
    }
  }

  /** Gives up quietly where a new sign-in is the cure, and throws where the issuer could not be reached. */
  async function renew(refreshToken: string, { resourceMetadataUrl }: Challenge): Promise<void> {
    const isCurrent = (): boolean => saved().tokens?.refresh_token === refreshToken
    const provider: OAuthClientProvider = {
      ...providerFor('http://127.0.0.1/callback'),
      // The user may have signed out meanwhile.
      saveTokens: (tokens) => (isCurrent() ? save({ tokens }) : undefined),
    }
    await auth(provider, { serverUrl, resourceMetadataUrl, fetchFn }).catch((error: unknown) => {
      if (error instanceof TypeError) throw new Error(`Its sign-in could not be renewed. ${error.message}`)
    })
  }

  return {
    token,
    async refresh(refused, challenge) {
      const refreshToken = saved().tokens?.refresh_token
      if (refreshToken && launch.maySendSecrets && token() === refused) {
        const renewing = refreshes.get(refreshToken) ?? renew(refreshToken, challenge)
        refreshes.set(refreshToken, renewing)
        await renewing.finally(() => refreshes.delete(refreshToken))
      }
      return token() !== undefined && token() !== refused
    },
    async checkOffered({ resourceMetadataUrl }) {
      if (!launch.maySendSecrets) throw new Error(PLAIN_HTTP_REFUSAL)
      const found = await discoverOAuthServerInfo(serverUrl, { resourceMetadataUrl, fetchFn }).catch(
        (error: unknown) => {
          // Many sites answer every address with a page.
          throw error instanceof SyntaxError ? new Error(NO_SIGN_IN) : error
        },
      )
      checkDiscovery(found)
    },
    async signIn({ resourceMetadataUrl, scope: wanted }, signal) {
      // Importing node:http loads Node's fetch with it, which a local server has no need of.
      const { listenForRedirect } = await import('./oauth-redirect.ts')
      // A client that was registered here is tied to its redirect address, so the same port is tried first.
      using redirect = await listenForRedirect(callbackPort ?? saved().port ?? 0).catch((error: unknown) => {
        if (callbackPort) throw new Error(`The sign-in needs port ${callbackPort}. ${messageOf(error)}`)
        if (!clientId) save({ client: undefined })
        return listenForRedirect(0)
      })
      const provider: OAuthClientProvider = {
        ...providerFor(redirect.url),
        state: () => redirect.state,
        saveClientInformation: (client) => save({ client, port: Number(new URL(redirect.url).port) }),
        async redirectToAuthorization(url) {
          await checkSignInAddress(url, launch)
          signal.throwIfAborted()
          await openBrowser(url.href)
        },
      }
      const scope = computeScopeUnion(saved().scope, saved().tokens?.scope, wanted)
      const options = { serverUrl, resourceMetadataUrl, scope, fetchFn }
      await untilAborted(auth(provider, { ...options, forceReauthorization: true }), signal).catch((error: unknown) => {
        if (signal.aborted) throw new Error(NOT_FINISHED)
        const needsClient = error instanceof RegistrationRejectedError || /client registration/.test(messageOf(error))
        throw needsClient ? new Error(`${NO_CLIENT}\n${shorten(messageOf(error), 500)}`) : error
      })

      const answer = await untilAborted(
        redirect.received,
        AbortSignal.any([signal, AbortSignal.timeout(BROWSER_WAIT_MS)]),
      ).catch(() => {
        throw new Error(NOT_FINISHED)
      })
      const authorizationCode = answer.get('code')
      if (!authorizationCode)
        throw new Error(`The sign-in was refused: ${answer.get('error_description') ?? answer.get('error')}`)
      await auth(provider, { ...options, authorizationCode, iss: answer.get('iss') ?? undefined })
      save({ scope })
    },
  }
}
