#!/bin/sh
# Installs or upgrades failproofai from a release folder.
#
#   FAILPROOFAI_DOWNLOAD_URL   the folder that holds the archives and SHA256SUMS
#   FAILPROOFAI_INSTALL_DIR    where the binary goes (default: ~/.local/bin)
#
# Nothing runs before the last line, so a download of this script that was cut short does nothing.
set -eu

# A release writes its own address here.
release_url=''

fail() {
  printf 'failproofai was not installed: %s\n' "$1" >&2
  exit 1
}

has() {
  command -v "$1" >/dev/null 2>&1
}

# Prints its argument as one word of a shell command.
quoted() {
  case $1 in
    *[!A-Za-z0-9_./-]*) printf "'%s'" "$(printf '%s' "$1" | sed "s/'/'\\\\''/g")" ;;
    *) printf '%s' "$1" ;;
  esac
}

detect_platform() {
  system=$(uname -s)
  machine=$(uname -m)
  case $machine in
    x86_64 | amd64) arch=x64 ;;
    aarch64 | arm64) arch=arm64 ;;
    *) fail "there is no build for $system on $machine." ;;
  esac
  case $system in
    Linux)
      platform=linux-$arch
      # musl's loader may be installed beside glibc, so ask the system's own ldd.
      case $(ldd --version 2>&1 || true) in *musl*) platform=$platform-musl ;; esac
      ;;
    Darwin)
      # A shell under Rosetta reports x86_64.
      if [ "$(sysctl -n hw.optional.arm64 2>/dev/null)" = 1 ]; then arch=arm64; fi
      platform=darwin-$arch
      ;;
    MINGW* | MSYS* | CYGWIN*) fail "on Windows, unpack $url/failproofai-windows-x64.zip into a folder on your PATH." ;;
    *) fail "there is no build for $system on $machine." ;;
  esac
}

choose_install_dir() {
  install_dir=${FAILPROOFAI_INSTALL_DIR:-}
  [ -n "$install_dir" ] || install_dir=\~/.local/bin
  case $install_dir in
    \~ | \~/*)
      [ -n "${HOME:-}" ] || fail "HOME is not set. Set FAILPROOFAI_INSTALL_DIR to a full path."
      install_dir=$HOME${install_dir#?}
      ;;
    /*) ;;
    *) install_dir=$PWD/$install_dir ;;
  esac
  mkdir -p "$install_dir" || fail "cannot create $install_dir. Set FAILPROOFAI_INSTALL_DIR to a folder of your own."
  install_dir=$(cd "$install_dir" && pwd)
  target=${install_dir%/}/failproofai
  [ ! -d "$target" ] || fail "$target is a folder."
}

download() {
  if has curl; then
    curl -fsSL --connect-timeout 20 --speed-limit 1 --speed-time 60 -o "$staging/$1" "$url/$1"
  elif has wget; then
    wget -q -T 60 -t 1 -O "$staging/$1" "$url/$1"
  else
    fail "it needs curl or wget."
  fi || fail "could not download $url/$1."
}

verify() {
  expected=$(sed -n "s/^\([0-9a-f]\{64\}\) [ *]$1[[:space:]]*\$/\1/p" "$staging/SHA256SUMS")
  [ -n "$expected" ] || fail "$url/SHA256SUMS has no checksum for $1."
  if has sha256sum; then
    actual=$(sha256sum <"$staging/$1")
  elif has shasum; then
    actual=$(shasum -a 256 <"$staging/$1")
  else
    fail "it needs sha256sum or shasum to verify the download."
  fi
  [ "${actual%% *}" = "$expected" ] || fail "the checksum of $1 is wrong: the download is damaged or was changed."
}

unpack() {
  # Linux caches a copy in larger pieces than tar's small writes, and starts it faster.
  (cd "$staging" && tar -xzof "$1" failproofai && mv failproofai unpacked && cp unpacked failproofai) ||
    fail "could not unpack $1."
  chmod 755 "$staging/failproofai"
  case $platform in
    *-musl) hint=' On Alpine it needs: apk add libstdc++ libgcc' ;;
    *) hint='' ;;
  esac
  version=$("$staging/failproofai" --version </dev/null) || fail "the $platform build does not start on this machine.$hint"
}

explain_path() {
  printf '\n%s is not on your PATH. To add it, run this and open a new terminal:\n' "$install_dir"
  # shellcheck disable=SC2088 # The user's shell expands these.
  case ${SHELL:-} in
    */fish)
      printf '  fish_add_path %s\n' "$(quoted "$install_dir")"
      return
      ;;
    */zsh) profile='~/.zshrc' ;;
    */bash) if [ "$system" = Darwin ]; then profile='~/.bash_profile'; else profile='~/.bashrc'; fi ;;
    *) profile='~/.profile' ;;
  esac
  printf '  printf %s %s >> %s\n' "'\\n%s\\n'" "$(quoted "export PATH=$(quoted "$install_dir"):\"\$PATH\"")" "$profile"
}

explain_next_steps() {
  name=$(quoted "$target")
  found=$(command -v failproofai || true)
  case :$PATH: in
    *:"$install_dir":* | *:"$install_dir"/:*) ;;
    *) explain_path ;;
  esac
  if [ -n "$found" ] && [ "$(cd "${found%/*}/" && pwd -P)" = "$(cd "$install_dir" && pwd -P)" ]; then
    name=failproofai
  elif [ -n "$found" ]; then
    printf '\nAnother failproofai comes first on your PATH: %s\nRemove it, or put %s before it.\n' "$found" "$install_dir"
  fi
  printf '\nNext:\n'
  printf '  %s policies --install   # guard your agent\n' "$name"
  printf '  %s doctor               # check that it is on\n' "$name"
  printf '  %s dashboard            # see what it did\n' "$name"
}

main() {
  url=${FAILPROOFAI_DOWNLOAD_URL:-$release_url}
  url=${url%/}
  [ -n "$url" ] || fail "set FAILPROOFAI_DOWNLOAD_URL to the release folder that holds SHA256SUMS."
  detect_platform
  choose_install_dir

  # Beside the target, so that the last step is a rename: a hook that fires meanwhile gets one whole binary.
  staging=$(mktemp -d "$install_dir/.failproofai-install.XXXXXX") ||
    fail "cannot write to $install_dir. Set FAILPROOFAI_INSTALL_DIR to a folder of your own."
  trap 'rm -rf "$staging"' EXIT
  trap 'exit 1' HUP INT TERM

  archive=failproofai-$platform.tar.gz
  printf 'Downloading %s\n' "$archive"
  download SHA256SUMS
  download "$archive"
  verify "$archive"
  unpack "$archive"
  mv -f "$staging/failproofai" "$target" || fail "could not replace $target."

  printf 'Installed failproofai %s at %s\n' "$version" "$target"
  explain_next_steps
}

main
