#!/bin/sh
# Double-click this file on macOS to start the table in your browser.

keep_the_window_open() {
  printf '\nPress Enter to close. / Entrée pour fermer. / Druk op Enter om te sluiten. '
  read -r _
  exit 1
}

# macOS has a python3 of its own, which is too old, so the numbered names are tried too.
for python in python3 python3.14 python3.13 python3.12 python3.11; do
  if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
    "$python" "${0%/*}/manille" serve "$@" || keep_the_window_open
    exit 0
  fi
done
echo "manille needs Python 3.11 or later. Install it, then double-click this file again."
echo "manille a besoin de Python 3.11 ou plus. Installez-le, puis relancez ce fichier."
echo "manille heeft Python 3.11 of later nodig. Installeer het, en start dit bestand opnieuw."
printf '\n    https://www.python.org/downloads/\n'
keep_the_window_open
