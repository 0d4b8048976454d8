#!/bin/sh
# Packs HEAD into build/archives, once for each platform and without the binaries of the others.
# Times and modes come from the commit, so it packs to the same bytes again.
set -eu
cd "$(dirname "$0")/.."

name=evals-$(git show HEAD:plugin.json | sed -n 's/^ *"version": "\(.*\)".*/\1/p')
platforms=$(git ls-tree -d --name-only HEAD:libexec)

rm -rf build/archives
mkdir -p build/archives
for platform in $platforms; do
	set --
	for other in $platforms; do
		[ "$other" = "$platform" ] || set -- "$@" ":!libexec/$other"
	done
	case $platform in
	windows-*) format=zip ;;
	*) format=tar.gz ;;
	esac
	TZ=UTC git -c tar.umask=022 archive --prefix "$name/" --output "build/archives/$name-$platform.$format" HEAD -- "$@"
done

cd build/archives
export LC_ALL=C
if command -v sha256sum >/dev/null; then sha256sum "$name"-*; else shasum -a 256 "$name"-*; fi >checksums.txt
cat checksums.txt
