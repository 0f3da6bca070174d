#!/usr/bin/env bash
# Builds an archive for each system and processor, and their checksums: release.sh [FOLDER].
set -euo pipefail
mkdir -p "${1:-dist}"
dist=$(realpath "${1:-dist}")
cd "$(dirname "$0")/.."
version=$(git describe --tags --always --dirty)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

for system in linux darwin windows; do
  for processor in amd64 arm64; do
    name=earmark-$version-$system-$processor
    mkdir -p "$scratch/$name/results"
    CGO_ENABLED=0 GOOS=$system GOARCH=$processor go build -buildvcs=true -trimpath -ldflags='-s -w' -o "$scratch/$name/" ./harness/cmd/earmark
    cp -R README.md CHANGELOG.md docs "$scratch/$name"
    cp -R results/published "$scratch/$name/results"
    if [ $system = windows ]; then
      (cd "$scratch" && zip -qr "$name.zip" "$name")
    else
      tar -C "$scratch" -czf "$scratch/$name.tar.gz" "$name"
    fi
    rm -r "${scratch:?}/$name"
  done
done
(cd "$scratch" && sums=$(shasum -a 256 earmark-*) && echo "$sums" >SHA256SUMS)
mv "$scratch"/* "$dist"
echo "Wrote $dist"
