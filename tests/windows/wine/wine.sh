#!/bin/sh
# The official Windows builds of Deno and PowerShell under Wine, on Debian amd64. All stays in DIR.
#
#   wine.sh DIR setup VERSION    fetch what is missing, with that version of Deno
#   wine.sh DIR run PROGRAM...   run a Windows program
#   wine.sh DIR stop             end this Wine and all that runs in it
#
# Needs npm, node, git, micromamba and gcc-mingw-w64-x86-64-win32. Send a program's output to a file,
# since Wine's helpers can inherit a pipe and hold it open. With no console, PowerShell runs nothing
# here and exits 0, so a test must look at what a step did.
set -eu
here=$(cd "$(dirname "$0")" && pwd -P)
mkdir -p "$1" && dir=$(cd "$1" && pwd -P) && action=$2 && shift 2
usr=$dir/root/usr lib=$dir/root/usr/lib/x86_64-linux-gnu c=$dir/prefix/drive_c

# Wine's own mscoree and mshtml never load, so it neither fetches nor asks for Mono or Gecko.
wine() {
  program=$1 && shift
  env -i PATH=/usr/bin:/bin HOME="$dir" LANG=C.UTF-8 WINEPREFIX="$dir/prefix" WINEDEBUG=-all \
    WINEDLLOVERRIDES='mscoree,powershell.exe=n;mshtml,winedbg.exe=' WINEPATH='C:\bin;C:\pwsh' \
    VINCENT_TEST_EXE='C:\stage\app\vincent.js' DENO_DIR='C:\deno' DENO_NO_UPDATE_CHECK=1 NO_COLOR=1 \
    "$usr/lib/wine/$program" "$@"
}

# V8 cannot start under bookworm's Wine 8, so trixie's is unpacked beside its own C library.
fetch_wine() {
  mkdir -p apt/lists/partial && : >apt/status
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -1)
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror trixie main" >apt/list
  set -- -qq -o Dir::Etc::SourceList="$dir/apt/list" -o Dir::Etc::SourceParts=- \
    -o Dir::State::Lists="$dir/apt/lists" -o Dir::State::status="$dir/apt/status" -o Dir::Cache="$dir/apt"
  apt-get "$@" update
  apt-get "$@" download wine64 libwine libz-mingw-w64 libc6 libunwind8 liblzma5 libgcc-s1 patchelf
  for deb in *.deb; do dpkg -x "$deb" root && rm "$deb"; done
  for program in wine64 wineserver64; do
    "$lib/ld-linux-x86-64.so.2" --library-path "$lib" "$usr/bin/patchelf" --force-rpath \
      --set-interpreter "$lib/ld-linux-x86-64.so.2" --set-rpath "$lib" "$usr/lib/wine/$program"
  done
  ln -sf wineserver64 "$usr/lib/wine/wineserver" && ln -sfn . "$usr/share/wine/wine"
  # What libwine's postinst does.
  cp "$usr/x86_64-w64-mingw32/lib/zlib1.dll" "$lib/wine/x86_64-windows/"
  { printf 'Wine builtin DLL' && head -c 16 /dev/zero; } |
    dd of="$lib/wine/x86_64-windows/zlib1.dll" bs=1 seek=64 conv=notrunc status=none
}

fetch_programs() {
  mkdir -p "$c/bin" "$c/bridge"
  tar -xzf "$(npm pack --silent "@deno/win32-x64@$1")" -C "$c/bin" --strip-components=1 package/deno.exe
  rm -rf conda "$c/pwsh"
  micromamba create -qy -p "$dir/conda" --platform win-64 --no-deps --override-channels -c conda-forge powershell
  mv conda/powershell "$c/pwsh"
}

build_stand_ins() {
  cc() { x86_64-w64-mingw32-gcc -O2 "$@"; }
  # PowerShell 7 loads only if there is some mscoree.dll.
  echo '__declspec(dllexport) int _CorDllMain(){return 1;}' | cc -xc - -shared -o "$c/windows/system32/mscoree.dll"
  cc "$here/powershell.c" -o "$c/windows/system32/WindowsPowerShell/v1.0/powershell.exe"
  cc "$here/git.c" -municode -DNODE="\"$(command -v node)\"" -DSCRIPT="\"$c/bridge/git.mjs\"" -o "$c/bin/git.exe"
  rm -f "$c"/bridge/*
  cp "$here/git.mjs" "$c/bridge/"
  printf '[user]\nname = Test\nemail = test@example.com\n' >"$c/bridge/.gitconfig"
}

case $action in
  setup)
    for tool in npm node git micromamba x86_64-w64-mingw32-gcc; do
      command -v $tool >/dev/null || { echo "$tool is missing; see the top of $0" >&2 && exit 1; }
    done
    cd "$dir"
    if [ ! -e "ready-$1" ]; then
      rm -rf root prefix ready-*
      fetch_wine
      wine wine64 wineboot -i </dev/null >wineboot.log 2>&1
      wine wineserver -w
      fetch_programs "$1"
      : >"ready-$1"
    fi
    build_stand_ins ;;
  run) wine wine64 "$@" ;;
  stop) wine wineserver -k ;;
  *) echo "usage: wine.sh DIR setup|run|stop" >&2 && exit 2 ;;
esac
