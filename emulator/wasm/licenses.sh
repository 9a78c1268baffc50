#!/bin/sh
# Prints the licences of the third-party code in the WebAssembly modules.
# Usage: licenses.sh VENDOR_DIRECTORY GHOSTTY_WEB_DIRECTORY <CRATE_LIST, from the repository's root.
# Each line of the crate list is "NAME vVERSION|LICENSE".
set -eu
vendor_directory=$1
ghostty_web_directory=$2

print_heading() { printf '\n======== %s ========\n\n' "$1"; }

# For a package that is published without its licence file.
print_mit_license() {
  printf 'MIT License\n\n%s\n\n' "$1"
  sed -n '/^Permission is hereby granted/,$p' LICENSE
}

echo "The backends alacritty, rio and ghostty of tui-test contain the following software."
print_heading Ghostty
print_mit_license "Copyright (c) 2024-2026 Mitchell Hashimoto, Ghostty contributors"
print_heading ghostty-web
cat "$ghostty_web_directory/LICENSE"
print_heading "The Zig standard library"
print_mit_license "Copyright (c) Zig contributors"
print_heading "The Rust standard library"
print_mit_license "Copyright (c) The Rust Project Contributors"
print_heading alacritty_terminal
cat "$vendor_directory/alacritty_terminal/LICENSE-APACHE"

while IFS='|' read -r crate license; do
  name=${crate% v*}
  directory=$vendor_directory/$name-${crate##* v}
  [ -d "$directory" ] || directory=$vendor_directory/$name
  print_heading "$crate ($license)"
  set -- "$directory"/LICENSE-MIT*
  [ -f "$1" ] || set -- "$directory"/LICENSE*
  if [ -f "$1" ]; then
    cat "$@"
  else
    case $name in
    rio-*) print_mit_license "Copyright (c) 2022 Raphael Amorim" ;;
    *) echo "licenses.sh: $directory has no licence file" >&2 && exit 1 ;;
    esac
  fi
done
