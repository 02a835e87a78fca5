// A prop and its Terraform attribute are one name in two spellings. It is not part of the public API.

export function snakeCase(prop: string): string {
  return prop.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}

export function camelCase(attribute: string): string {
  return attribute.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
}
