#!/usr/bin/env bash
# Makes a synthetic repository, whose second commit breaks its test.
set -euo pipefail
export GIT_CONFIG_GLOBAL=/dev/null
git init -q repo && cd repo
printf '%s\n' 'bindings b.toml' 'test "t"' 'at 5ms tap pad.a' 'expect once action:jump' >t.retap
for control in pad.a pad.b; do
  echo "bind = [{ action = 'jump', control = '$control' }]" >b.toml
  git add . && git -c user.name=synthetic -c user.email= commit -qm "Jump with $control"
done
