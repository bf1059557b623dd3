# shellcheck shell=bash
# What the scripts share. Set-up talks on stderr only.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_dir=${LAPLACE_BUILD_DIR:-$root/build}

# shellcheck source=scripts/conda.sh
source "$root/scripts/conda.sh"

python_options=()
is_headless=
[[ ${LAPLACE_CMAKE_OPTIONS:-} != *LAPLACE_GRAPHICS=OFF* ]] || is_headless=yes

build_packages=(
  ccache cmake g++ ninja-build pkg-config
  libcli11-dev libfmt-dev libhdf5-dev libhwy-dev libmuparser-dev libpng-dev libtomlplusplus-dev
  libassimp-dev libssl-dev libtiff-dev libzip-dev
  nlohmann-json3-dev zlib1g-dev libgmock-dev libgtest-dev librapidcheck-dev
  libboost-context-dev liblzf-dev libyaml-cpp-dev opencl-c-headers
)
[[ $is_headless ]] || build_packages+=(
  fonts-dejavu-core
  fonts-jetbrains-mono fonts-roboto-unhinted libegl-dev libegl-mesa0 libgl-dev libgl1-mesa-dri
  libglfw3-dev libglm-dev libglx-mesa0 libimgui-dev libturbojpeg0-dev
  libx11-dev python3-glad
)
# shellcheck disable=SC2034 # the other scripts use it
mpi_packages=(libopenmpi-dev openmpi-bin)
# The small toolchains of the examples and exercises. g++ does OpenACC, OpenMP and Thrust.
# shellcheck disable=SC2034 # .ci/run uses it
framework_packages=(
  gfortran gnat ocl-icd-opencl-dev oclgrind opencl-clhpp-headers pocl-opencl-icd python3-numba
)

# install_packages NAME...: installs those that are missing, if any.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt here to install: $*" >&2
    return 1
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

is_configured() {
  [[ -f $build_dir/build.ninja || -f $build_dir/Makefile ]]
}

# Gets the compilers and libraries, from apt or else from conda. LAPLACE_CONDA=on or off decides.
set_up() {
  [[ -z ${is_set_up:-} ]] || return 0
  is_set_up=yes
  local wish=${LAPLACE_CONDA:-auto}
  if uses_conda || [[ $wish == on ]]; then
    enter_conda
  elif install_packages "${build_packages[@]}"; then
    return
  elif [[ $wish != off ]] && ! is_configured && find_conda_client >/dev/null; then
    enter_conda
  else
    echo "Trying to build with what is here. With conda on PATH, nothing else is needed." >&2
  fi
}

# Whether CUDA or MPI has been installed since the build was configured.
has_new_tools() {
  local cache=$build_dir/CMakeCache.txt
  { has_nvcc && grep -q 'LAPLACE_NVCC-NOTFOUND' "$cache"; } ||
    { command -v mpicxx >/dev/null && grep -q 'MPI_CXX_COMPILER-NOTFOUND' "$cache"; }
}

# build [TARGET...]: configures where that is needed, then builds.
build() {
  set_up
  local options=()
  read -ra options <<<"${LAPLACE_CMAKE_OPTIONS:-}"
  options+=("${python_options[@]}")
  [[ -f $build_dir/CMakeCache.txt ]] || options+=(-G Ninja)
  if ((${#options[@]} > 0)) || ! is_configured || has_new_tools; then
    ! uses_conda || options+=(-DCMAKE_PREFIX_PATH="$conda_dir")
    cmake -S "$root" -B "$build_dir" --log-level=NOTICE "${options[@]}" >&2
  fi
  NINJA_STATUS='[%p, %es] ' cmake --build "$build_dir" --parallel "$(nproc)" --target "${@:-all}" >&2
}

# build_preset NAME: builds one of CMakePresets.json, in build/NAME.
build_preset() {
  cmake -S "$root" --preset "$1" --log-level=NOTICE >&2
  cmake --build "$root/build/$1" --parallel "$(nproc)" >&2
}

# make_venv FOLDER PYTHON [--system-site-packages] PACKAGE...: does nothing if that has been done.
make_venv() {
  local folder=$1 python=$2 options=()
  shift 2
  [[ $(cat "$folder/packages" 2>/dev/null) != "$*" ]] || return 0
  local wanted="$*"
  if [[ $1 == --* ]]; then
    options=("$1")
    shift
  fi
  "$python" -m venv --clear "${options[@]}" "$folder" >&2 &&
    "$folder/bin/pip" install --quiet --disable-pip-version-check "$@" >&2 &&
    echo "$wanted" >"$folder/packages"
}

# Makes the next build include the Python package, for a Python that has the tests' tools.
enable_python() {
  set_up
  local python=$conda_dir/bin/python3
  if ! uses_conda; then
    python=/usr/bin/python3
    install_packages python3-dev python3-venv python3-h5py python3-matplotlib python3-pytest || return
  fi
  make_venv "$build_dir/venv" "$python" --system-site-packages \
    'nanobind==3.1.*' 'anywidget==0.11.*' 'nbclient==0.11.*' ipykernel matplotlib playwright || return
  python_options=(-DLAPLACE_PYTHON=ON -DPython_EXECUTABLE="$build_dir/venv/bin/python")
}
