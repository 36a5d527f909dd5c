# What it takes to build and use warplab on Linux without root: see docs/install.md. scripts/setup
# reads the dependencies too, one to a line.
name: warplab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clangxx 19.*
  - llvmdev 19.*
  - llvm-openmp
  - gcc 14.*
  - gxx 14.*
  - binutils
  - cmake
  - make
  - bubblewrap
  - jansson
  - cmark-gfm
  - giflib
  - libarchive
  - libutf8proc
  - nettle 3.*
  - libopenblas
  - eigen
  - pip
