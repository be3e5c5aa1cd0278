# For rattler-build. `make conda` builds it from this checkout's last commit.
context:
  version: "0.1.0"

package:
  name: firedrill
  version: ${{ version }}

source:
  git: ${{ env.get("FIREDRILL_GIT_URL") }}
  rev: ${{ env.get("FIREDRILL_GIT_REV") }}

build:
  number: 0
  skip: not (linux and x86_64)
  script:
    - >-
      cmake --preset release -DCMAKE_CXX_COMPILER_LAUNCHER=
      -DCMAKE_PREFIX_PATH="$PREFIX" -DCMAKE_INSTALL_PREFIX="$PREFIX" -DCMAKE_INSTALL_LIBDIR=lib
      -DPython3_EXECUTABLE="$PYTHON" -DFIREDRILL_BUNDLE=OFF -DFIREDRILL_TESTS=OFF
    - cmake --build build --parallel "$CPU_COUNT"
    - cmake --install build

# The versions are those of environment.yml.
requirements:
  build:
    - clangxx 22.1.*
    - cmake 4.*
    - gxx_impl_linux-64 15.*
    - mold 2.*
    - ninja 1.*
    - sysroot_linux-64 2.28.*
  host:
    - cli11 2.*
    - fmt 12.*
    - libarrow 25.0.*
    - libboost-headers 1.91.*
    - libhwy 1.*
    - libparquet 25.0.*
    - libseccomp 2.6.*
    - libutf8proc 2.*
    - lz4-c 1.*
    - mimalloc 3.*
    - nlohmann_json 3.12.*
    - openssl 3.*
    - pcre2 10.*
    - python 3.12.*
    - simdjson 4.*
    - xxhash 0.8.*
    - yaml-cpp 0.8.*
    - zlib 1.*
  run:
    - cloudpickle 3.*
    - libgcc >=15
    - libstdcxx >=15
    - pandas 2.*
    - pyarrow-core 25.0.*
    - python 3.12.*
    - tzdata

tests:
  - script:
      - firedrill --version | grep -x "firedrill $PKG_VERSION"
      - firedrill test bad-cast
      - python -c "import firedrill; assert firedrill.run('bad-cast').causes == ['bad_data']"

about:
  summary: A Spark cluster you can break on purpose
  license: Apache-2.0
  license_file: [LICENSE, NOTICE]
