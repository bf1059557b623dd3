# Everything that Laplace needs, for a machine without root or apt. scripts/start uses it there.
name: laplace
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Tools. CUDA 12 suits the older drivers of clusters, and takes g++ up to 14.
  - ccache
  - cmake >=3.25
  - cuda-cccl
  - cuda-cudart-static
  - cuda-nvcc
  - cuda-nvrtc-dev
  - cuda-version 12.9.*
  - gcc_linux-64 14.*
  - gxx_linux-64 14.*
  - ninja
  - pkg-config
  # The solvers and their files
  - assimp
  - cli11
  - fmt
  - hdf5 * nompi*
  - libboost-devel
  - libhwy
  - libiconv
  - liblzf
  - libpng
  - libtiff >=4.5
  - libzip
  - muparser
  - nlohmann_json
  - opencl-headers
  - openmpi
  - openssl
  - tomlplusplus
  - yaml-cpp
  - zlib
  # The window, pictures and movies
  - ffmpeg
  - font-ttf-dejavu
  - font-ttf-roboto
  - glfw
  - glm
  - imgui
  - libegl-devel
  - libgl-devel
  - libjpeg-turbo
  - mesalib
  # The tests
  - gtest
  - h5py
  - pandas
  - pillow
  - pytest
  - rapidcheck
  - tifffile
  - websocket-client
  - xdotool
  - xorg-libx11
  - xorg-xorgproto
  - yt
  # conda-forge has only the first glad, whose output differs.
  - pip
  - pip:
      - glad2 ==2.0.*
