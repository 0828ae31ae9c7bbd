# Sourced by the scripts of the web. It checks for Node, and puts on PATH a Rust that can build for `$wasm`.
wasm=wasm32-unknown-unknown

if ! command -v npm >/dev/null; then
  echo "The web needs Node 20.19 or later, with npm." >&2
  exit 2
fi

if [ ! -d "$(rustc --print target-libdir --target $wasm 2>/dev/null)" ]; then
  version=1.96.0
  rust=${NAGA_TS_ORACLES:-$HOME/.cache/naga-ts-oracles}/web/rust-$version
  if [ ! -d "$rust/conda-meta" ]; then
    if ! client=$(command -v micromamba || command -v mamba || command -v conda); then
      echo "Run \`rustup target add $wasm\`, or install micromamba, mamba or conda. Then run this again." >&2
      exit 2
    fi
    # With no dependencies, since those are a second C compiler.
    host=$(rustc --print host-tuple)
    "$client" create -y -q -p "$rust" -c conda-forge --no-deps {rust,rust-std-$wasm,"rust-std-$host"}=$version ||
      { rm -rf "$rust" && exit 2; }
  fi
  PATH=$rust/bin:$PATH
fi
