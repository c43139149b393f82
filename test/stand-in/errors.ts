/** An error as the API reports it. Checks throw it, and the server turns it into a response. */
export class ApiError extends Error {
  status: number
  type: string

  constructor(status: number, type: string, message: string) {
    super(message)
    this.status = status
    this.type = type
  }
}

export function refuse(message: string): never {
  throw new ApiError(400, 'invalid_request_error', message)
}

export function notFound(message: string): never {
  throw new ApiError(404, 'not_found_error', message)
}
