#!/bin/sh
# Runs the sudo package that is unpacked in $1, in a private mount namespace, so
# that tests need no sudoers file on the machine. It must be run as root.
exec unshare --mount sh -ec '
	for directory in /etc /usr/libexec; do
		mount -t overlay overlay -o "lowerdir=$0$directory:$directory" $directory
	done
	mount -t tmpfs tmpfs /run
	exec "$0/usr/bin/sudo" "$@"' "$@"
