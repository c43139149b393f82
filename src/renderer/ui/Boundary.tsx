import { Component, type ReactNode } from 'react'
import { messageOf } from '../../shared/text.ts'
import { Failure } from './Banner.tsx'

/** Keeps one part that cannot be drawn from blanking the whole window. React offers this to classes only. */
export class Boundary extends Component<{ children: ReactNode }, { error?: string }> {
  state: { error?: string } = {}

  static getDerivedStateFromError(error: unknown): { error: string } {
    return { error: `This could not be shown: ${messageOf(error)}` }
  }

  render(): ReactNode {
    return this.state.error ? <Failure error={this.state.error} /> : this.props.children
  }
}
