/** The files and folders that go into the MCPB bundle, by their paths from the package's folder. */
export function bundlePaths(): string[] {
  // TODO 7: Ship only what a host needs, and then mend manifest.json.
  // A host unpacks the bundle, reads its manifest and starts the server. It builds and installs
  // nothing. For now the bundle takes the whole folder, with whatever lies in it.
  return ["."];
}
