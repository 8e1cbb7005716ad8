#!/bin/sh
# Installs the pinned agent clients into test/agents/clients, with a Node that is new enough for them.
set -eu
cd "$(dirname "$0")/clients"

command -v tmux >/dev/null || { echo "The tests in a terminal need tmux." >&2 && exit 1; }

# Inside node_modules, which git, the linters and the test runner all pass over. npm leaves a dot folder alone.
node_dir=$PWD/node_modules/.node
if ! [ -x "$node_dir/bin/node" ]; then
  rm -rf "$node_dir"
  if [ "$(node -p 'parseInt(process.versions.node)')" -ge 24 ]; then
    mkdir -p "$node_dir/bin"
    ln -s "$(node -p process.execPath)" "$node_dir/bin/node"
  elif command -v micromamba >/dev/null; then
    micromamba create --quiet --yes --prefix "$node_dir" --override-channels --channel conda-forge nodejs=24
  else
    echo "The agent clients need Node 24 or later. Put it on PATH, or install micromamba to have it fetched." >&2
    exit 1
  fi
fi

stamp=node_modules/.installed
lock=$(cksum <package-lock.json)
[ "$(cat "$stamp" 2>/dev/null)" = "$lock" ] && exit 0
npm=$(command -v npm)
PATH=$node_dir/bin:$PATH
# Not `npm ci`, which refuses a lock file that leaves out some of OpenCode's platforms.
"$npm" install --no-save --ignore-scripts --no-audit --no-fund
# The one install script that is needed: it links OpenCode's binary for this platform.
"$npm" rebuild opencode-ai
echo "$lock" >"$stamp"
