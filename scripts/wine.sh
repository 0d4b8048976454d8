#!/bin/sh
# Runs a command under the Wine of Debian 13, which it installs into build/ on first use. The Wine of Debian 12 lacks
# calls that Go needs. Needs root and debootstrap. Of this machine's files, the command sees only the temporary ones.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)/build/_wine

# Wine's services end with the process namespace.
inside() {
	# shellcheck disable=SC2016
	unshare --mount --pid --fork --kill-child sh -euc '
		root=$1 shared=$2 folder=$3
		shift 3
		mkdir -p "$root$shared"
		mount --bind "$shared" "$root$shared"
		mount -t proc proc "$root/proc"
		exec chroot "$root" env -i -C "$folder" PATH=/usr/bin HOME=/root LANG=C.UTF-8 WINEDEBUG=-all XDG_RUNTIME_DIR=/run "$@"
	' sh "$root" "${TMPDIR:-/tmp}" "$@"
}

if [ ! -e "$root/ready" ]; then
	rm -rf "$root"
	mkdir -p "$root"
	debootstrap --variant=minbase trixie "$root" >/dev/null
	DEBIAN_FRONTEND=noninteractive chroot "$root" apt-get install -y -qq --no-install-recommends wine wine64 >/dev/null
	inside / sh -c 'wineboot --init && wineserver --wait'
	touch "$root/ready"
fi
[ $# -eq 0 ] || inside "$PWD" wine "$@"
