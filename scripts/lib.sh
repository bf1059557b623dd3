# shellcheck shell=bash
# What the scripts share. Set-up talks on stderr only.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_dir=${LAPLACE_BUILD_DIR:-$root/build}

build_packages=(
  ccache cmake g++ ninja-build pkg-config
  libcli11-dev libfmt-dev libhdf5-dev libhwy-dev libmuparser-dev libstb-dev libtomlplusplus-dev
  nlohmann-json3-dev zlib1g-dev libgmock-dev libgtest-dev librapidcheck-dev
  fonts-jetbrains-mono fonts-roboto-unhinted libegl-dev libegl-mesa0 libgl-dev libgl1-mesa-dri
  libglfw3-dev libglm-dev libglx-mesa0 libimgui-dev libx11-dev python3-glad
)

# install_packages NAME...: installs those that are missing, if any.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt here. If the build fails, install your system's equivalents of: $*" >&2
    return
  fi
  local name missing=() as_root=()
  for name in "$@"; do
    dpkg-query -W -f='${Status}\n' "$name" 2>/dev/null | grep -q 'ok installed' || missing+=("$name")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing ${missing[*]}" >&2
  if ((EUID != 0)); then
    as_root=(sudo)
    command -v sudo >/dev/null || {
      echo "That needs root. Ask for: apt-get install ${missing[*]}" >&2
      return 1
    }
  fi
  # One unreachable repository fails the update, though the others may be all that is needed.
  "${as_root[@]}" apt-get update -qq >&2 || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

has_nvcc() {
  command -v nvcc >/dev/null || [[ -x /usr/local/cuda/bin/nvcc ]]
}

# build [TARGET...]: configures where that is needed, then builds.
build() {
  install_packages "${build_packages[@]}" || echo "Trying to build with what is here." >&2
  local cache=$build_dir/CMakeCache.txt options=()
  read -ra options <<<"${LAPLACE_CMAKE_OPTIONS:-}"
  [[ -f $cache ]] || options+=(-G Ninja)
  # A CPU build looks again for a toolkit that has been installed since.
  if [[ ${#options[@]} -gt 0 || ! (-f $build_dir/build.ninja || -f $build_dir/Makefile) ]] ||
    { has_nvcc && grep -q 'LAPLACE_NVCC-NOTFOUND' "$cache"; }; then
    cmake -S "$root" -B "$build_dir" --log-level=NOTICE "${options[@]}" >&2
  fi
  cmake --build "$build_dir" --parallel "$(nproc)" --target "${@:-all}" >&2
}
