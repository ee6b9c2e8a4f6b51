#!/usr/bin/env bash
# A synthetic game that says the `>` lines of an exchange, and prints to heard.jsonl what retap says
# in the place of each `<` line.
set -euo pipefail
exec 3<>"/dev/tcp/127.0.0.1/$RETAP_PORT"
while read -r side line; do
  case $side in
    '>') printf '%s\n' "${line/TOKEN/$RETAP_TOKEN}" >&3 ;;
    '<') read -r answer <&3 && printf '%s\n' "$answer" ;;
  esac
done <"$1" >heard.jsonl
