/** The files and folders that go into the MCPB bundle, by their paths from the package's folder. */
export function bundlePaths(): string[] {
  // Files, not folders: a folder brings whatever lies in it on the day of the release.
  return [
    "manifest.json",
    // The server reads its version from this file, whose "type" also says that .js means ESM.
    "package.json",
    "dist/cli.js",
    "data/shows.json",
  ];
}
