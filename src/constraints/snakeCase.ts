/** An attribute's name as nearly all providers write it: `endpoint_url` for `endpointUrl`. */
export function snakeCase(name: string): string {
  return name.replace(/(?<=[a-z\d])(?=[A-Z])|-/g, "_").toLowerCase();
}
