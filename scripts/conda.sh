# shellcheck shell=bash
# The environment of environment.yml, for machines where apt is no option. It lives in the build
# folder, and a build that has one keeps to it.

conda_dir=${build_dir:?}/conda

uses_conda() {
  [[ -f $conda_dir/environment.yml ]]
}

find_conda_client() {
  local client
  for client in "${MAMBA_EXE:-}" micromamba mamba "${CONDA_EXE:-}" conda; do
    type -P "$client" && return
  done
  return 1
}

# Makes the environment if it is missing or out of date, and activates it.
enter_conda() {
  local wanted=${root:?}/environment.yml client script
  if ! cmp -s "$wanted" "$conda_dir/environment.yml"; then
    client=$(find_conda_client) || {
      echo "That needs micromamba, mamba or conda on PATH." >&2
      return 1
    }
    echo "Installing the compilers and libraries from conda-forge into $conda_dir" >&2
    rm -rf "$conda_dir" "$build_dir"/{CMakeCache.txt,CMakeFiles}
    mkdir -p "$build_dir"
    CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true \
      "$client" env create --quiet --prefix "$conda_dir" --file "$wanted" >&2 || return
    cp "$wanted" "$conda_dir"
  fi
  [[ ${CONDA_PREFIX:-} != "$conda_dir" ]] || return 0
  # Every client activates by these steps, but each is asked in its own way.
  export CONDA_PREFIX=$conda_dir PATH=$conda_dir/bin:$PATH
  set +eu
  for script in "$conda_dir"/etc/conda/activate.d/*.sh; do
    # shellcheck source=/dev/null
    source "$script" >&2
  done
  set -eu
}
