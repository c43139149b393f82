/** A JSON file whose content is read and replaced whole. The app passes electron-store. */
export interface Store<Content> {
  store: Content
}
