# shellcheck shell=bash
# What the scripts share: installs system packages and Rust on Debian 12 or later.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# A C++ compiler (meshoptimizer), shaderc, the Vulkan loader, lavapipe, the validation layer,
# and the libraries that the window loads on X11.
product_packages=(
    g++ glslc libshaderc-dev libvulkan1 mesa-vulkan-drivers vulkan-validationlayers
    libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0
)

say() { printf '\n== %s\n' "$*" >&2; }

as_root() {
    if [[ $EUID -eq 0 ]]; then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        say "This needs root, and sudo is not installed. Run it as root, then try again: $*"
        exit 1
    fi
}

install_packages() {
    if ! command -v apt-get >/dev/null; then
        say "This system has no apt-get. If the build fails, install its equivalents of: $*"
        return
    fi
    local package missing=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] ||
            missing+=("$package")
    done
    [[ ${#missing[@]} -gt 0 ]] || return 0
    say "Installing missing system packages: ${missing[*]}"
    # An unreachable third-party source fails the update, though these packages can still be had.
    as_root apt-get update -qq >&2 || true
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq -y --no-install-recommends "${missing[@]}" >&2
}

# Debian's own Rust is older than the crate's rust-version, so a missing one comes from rustup.
install_rust() {
    local wanted found
    wanted=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$root/Cargo.toml")
    PATH="${CARGO_HOME:-$HOME/.cargo}/bin:$PATH"
    found=$(rustc --version 2>/dev/null | cut -d ' ' -f 2) || true
    printf '%s\n' "$wanted" "$found" | sort --version-sort --check=quiet && return
    say "Installing Rust $wanted with rustup (found: ${found:-none})"
    if ! command -v rustup >/dev/null; then
        install_packages ca-certificates curl
        curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs |
            sh -s -- -y --no-modify-path --default-toolchain none >&2
    fi
    rustup toolchain install "$wanted" --profile minimal --component clippy,rustfmt >&2
    export RUSTUP_TOOLCHAIN=$wanted
}

# Installs all that the product needs, and the packages given as arguments.
set_up() {
    install_packages "${product_packages[@]}" "$@"
    install_rust
}

# built PATTERN FIELD
# Builds the program and the render tests, and prints a path from cargo's report: FIELD, of the line that fits
# PATTERN. The features are those of `cargo test`, so after that there is nothing to build.
built() {
    cargo test --quiet --locked --no-run --test render --message-format json-render-diagnostics |
        sed -n "/$1/s/.*\"$2\":\"\([^\"]*\)\".*/\1/p" | grep .
}

# Prints the folder with the compiled shaders.
built_modules() { built 'build-script-executed.*build\/snowcity-' out_dir; }

# Prints their paths below glsl/.
all_shaders() { find "$root/glsl" -regex '.*\.\(comp\|vert\|frag\)' -printf '%P\n' | sort; }
