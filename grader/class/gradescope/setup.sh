#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the autograder's image.
set -euo pipefail
cd "$(dirname "$0")/kit"

if ! node -e 'process.getBuiltinModule("node:fs")' 2>/dev/null; then
  apt-get update
  apt-get install -y --no-install-recommends ca-certificates curl
  version=$(cat ../node-version)
  [ "$(uname -m)" = aarch64 ] && processor=arm64 || processor=x64
  archive="node-$version-linux-$processor.tar.gz"
  (
    cd "$(mktemp -d)"
    curl -fsSL -O "https://nodejs.org/dist/$version/$archive" -O "https://nodejs.org/dist/$version/SHASUMS256.txt"
    sha256sum --check --ignore-missing SHASUMS256.txt
    tar -xzf "$archive" -C /usr/local --strip-components=1 --no-same-owner
  )
  hash -r
fi

[ -d node_modules ] || npm ci --omit=dev

# Fills the build caches, and stops here if the references do not pass on this image.
xargs node mcplab check --solution <../labs
